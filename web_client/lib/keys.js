import { openKeys } from "../dialogs/index.js";
import { change, setting } from "./player.js";
import { DOUBLE_TAP_MS, tooSoon } from "./taps.js";

/** @type {Part["keys"]} */
const ANYWHERE = { m: () => change("muted", !setting("muted")), "?": openKeys };

/** A digit, and on a keyboard of another script a letter, is known by its place. @param {KeyboardEvent} event */
function nameOf({ key = "", code = "" }) {
	if (key === " ") return "enter";
	if (key !== "?" && code.startsWith("Digit")) return code.slice(5);
	return (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
}

/** @param {() => Part["keys"]} current the keys of the screen that is showing */
export function listenForKeys(current) {
	let lastEnter = -DOUBLE_TAP_MS;
	addEventListener("keydown", (event) => {
		const target = /** @type {HTMLElement} */ (event.target);
		const typing = target.closest?.("input:not([type=checkbox], [type=range]), select");
		if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
			return;
		const key = nameOf(event);
		const doubled = event.repeat || event.timeStamp - lastEnter < DOUBLE_TAP_MS;
		if (key === "enter" && (doubled || tooSoon())) return event.preventDefault();
		lastEnter = key === "enter" ? event.timeStamp : -DOUBLE_TAP_MS;
		if (key === "enter" && target.closest?.("button, a, summary, [type=checkbox]")) return;
		const action = current()?.[key] ?? ANYWHERE?.[key];
		if (!action) return;
		event.preventDefault();
		if (!event.repeat || key.startsWith("arrow")) action();
	});
}

/** Move the focus along the buttons in `el`. @param {HTMLElement} el @param {number} way */
export function focusAlong(el, way) {
	const buttons = [...el.querySelectorAll("button")];
	buttons
		.at((buttons.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement)) + way) % buttons.length)
		?.focus();
}
