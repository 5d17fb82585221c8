// The faces of this device's players.
import { icon } from "../lib/art.js";
import { fittedName, h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { playerIn, players } from "../lib/player.js";
import { t } from "../lib/words.js";

/** @param {number[]} chosen slots @param {(slot: number) => void} tapped @param {() => void} add */
export function whoPlays(chosen, tapped, add) {
	const face = (/** @type {number} */ slot) =>
		h(
			"button",
			{ key: slot, type: "button", "aria-pressed": chosen.includes(slot), onclick: () => tapped(slot) },
			portrait(playerIn(slot)),
			fittedName(playerIn(slot).name),
		);
	return h(
		"div",
		{ class: "who-plays", role: "group", "aria-label": t("family.who") },
		...players().map(face),
		h(
			"button",
			{ key: "add", type: "button", "aria-label": t("family.add"), onclick: add },
			h("span", "plus", icon("plus")),
		),
	);
}
