import { openKeys } from "../dialogs/index.js";
import { toggleSound } from "./sound.js";
import { tooSoon } from "./taps.js";

/** @type {Part["keys"]} */
const ANYWHERE = { m: toggleSound, "?": openKeys };

/** @param {() => Part["keys"]} current the keys of the screen that is showing */
export function listenForKeys(current) {
	addEventListener("keydown", (event) => {
		const target = /** @type {HTMLElement} */ (event.target);
		const typing = target.closest?.("input:not([type=checkbox]), select");
		if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
			return;
		// On a keyboard of another script, a letter is known by its place.
		const name = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
		const key = name === " " ? "enter" : name.toLowerCase();
		if (key === "enter" && (event.repeat || tooSoon())) return event.preventDefault();
		if (key === "enter" && target.closest?.("button, a, input")) return;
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
