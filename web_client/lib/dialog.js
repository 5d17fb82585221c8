import { iconButton } from "./art.js";
import { button, h } from "./dom.js";
import { placeNotices } from "./notices.js";
import { words } from "./words.js";

/** @param {string} title @param {import("./dom.js").Child[]} content */
export function dialog(title, ...content) {
	const el = h(
		"dialog",
		{
			"aria-label": title,
			onclick: (/** @type {Event} */ event) => event.target === el && el.close(),
			onclose: () => {
				el.remove();
				placeNotices();
			},
		},
		h(
			"div",
			"heading",
			h("h2", {}, title),
			iconButton("close", words.close, () => el.close()),
		),
		h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": title }, ...content),
	);
	document.body.append(el);
	el.showModal();
	placeNotices();
	return el;
}

/** @param {string[]} question its title, its text, and the label for yes @param {() => void} then */
export function ask([title, text, yes], then) {
	const no = button(words.cancel, () => el.close());
	const go = () => {
		closeDialogs();
		then();
	};
	const el = dialog(title, h("p", {}, text), h("div", "row", no, button(yes, go, "main")));
	no.focus();
}

/** @param {string} [holding] only those with such content */
export function closeDialogs(holding = "*") {
	for (const el of document.querySelectorAll("dialog")) if (el.querySelector(holding)) el.close();
}
