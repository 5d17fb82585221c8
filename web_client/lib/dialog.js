import { iconButton } from "./art.js";
import { button, h } from "./dom.js";
import { placeNotices } from "./notices.js";
import { t } from "./words.js";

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
			iconButton("close", t("close"), () => el.close()),
		),
		h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": title }, ...content),
	);
	document.body.append(el);
	el.showModal();
	placeNotices();
	return el;
}

/**
 * @param {"leave" | "restart" | "remove" | "reset" | "unlist"} question
 * @param {() => void} then @param {import("./words.js").Slots} [slots]
 */
export function ask(question, then, slots) {
	const no = button(t("cancel"), () => el.close());
	const go = () => {
		closeDialogs();
		then();
	};
	const el = dialog(
		t(`ask.${question}`, slots),
		h("p", {}, t(`ask.${question}.text`)),
		h("div", "row", no, button(t(`ask.${question}.yes`), go, "main")),
	);
	no.focus();
}

/** @param {string} [holding] only those with such content */
export function closeDialogs(holding = "*") {
	for (const el of document.querySelectorAll("dialog")) if (el.querySelector(holding)) el.close();
}
