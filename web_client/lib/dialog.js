import { iconButton } from "./art.js";
import { button, h, patch } from "./dom.js";
import { placeNotices } from "./notices.js";
import { onChange } from "./player.js";
import { t } from "./words.js";

/** The window hears "dialogs" whenever one opens or closes. */
function changed() {
	placeNotices();
	dispatchEvent(new Event("dialogs"));
}

/** @param {string} title @param {import("./dom.js").Child[]} content */
export function dialog(title, ...content) {
	const el = h(
		"dialog",
		{
			"aria-label": title,
			onclick: (/** @type {Event} */ event) => event.target === el && el.close(),
			onclose: () => {
				el.remove();
				changed();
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
	changed();
	return el;
}

/** @type {WeakMap<Element, () => void>} */
const redraws = new WeakMap();

/**
 * Open a dialog that shows the present state for as long as it is open.
 * @param {string} title @param {() => import("./dom.js").Child[]} describe
 */
export function liveDialog(title, describe) {
	const el = dialog(title, ...describe());
	redraws.set(el, () => patch(/** @type {Element} */ (el.querySelector(".sheet")), ...describe()));
	return el;
}

/** Call this after each new view, and after a change to anything else that a dialog shows. */
export function redrawDialogs() {
	for (const el of document.querySelectorAll("dialog[open]")) redraws.get(el)?.();
}
onChange(redrawDialogs);

/** A signal for whatever should last as long as the dialog. @param {HTMLDialogElement} el */
export function whileOpen(el) {
	const open = new AbortController();
	el.addEventListener("close", () => open.abort());
	return open.signal;
}

/** @typedef {import("./words.js").Key} Key */
/** @typedef {Key extends infer K ? (K extends `ask.${infer Q}.yes` ? Q : never) : never} Question */

/** @param {Question} question @param {() => void} then @param {import("./words.js").Slots} [slots] */
export function ask(question, then, slots) {
	const no = button(t("cancel"), () => el.close());
	const go = () => {
		el.close();
		then();
	};
	const el = dialog(
		t(`ask.${question}`, slots),
		h("p", "lines-kept", t(`ask.${question}.text`, slots)),
		h("div", "row answers", no, button(t(`ask.${question}.yes`), go, "main")),
	);
	no.focus();
}

/** Tell the player something that stays until they have read it, whatever happens behind it. @param {string} title @param {string} text */
export function explain(title, text) {
	/** @type {HTMLDialogElement | null} */ (document.querySelector("dialog.lasting"))?.close();
	const ok = button(t("ok"), () => el.close(), "main");
	const el = dialog(title, h("p", {}, text), h("div", "row answers", ok));
	el.classList.add("lasting");
}

/** @param {string} [holding] only those with such content */
export function closeDialogs(holding = "*") {
	for (const el of document.querySelectorAll("dialog"))
		if (el.querySelector(holding) && !el.matches(".lasting")) el.close();
}
