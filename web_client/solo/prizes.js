// The two faces that the ladder earns, and the celebration of each.
import { icon } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { EARNED_FACES, faceName, portrait } from "../lib/faces.js";
import { still } from "../lib/looks.js";
import { change } from "../lib/player.js";
import { recall, remember } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { confetti } from "../table/podium.js";

/** @param {number} face */
function celebrate(face) {
	const wear = button(
		t("prize.wear"),
		() => {
			change("face", face);
			el.close();
		},
		"main big",
	);
	const el = dialog(
		t(`prize.${EARNED_FACES[face]}.won`),
		h(
			"div",
			{ class: "stack celebration", "data-mood": "glad" },
			h("div", "rays", portrait({ name: "", face })),
			h("h3", {}, faceName(face)),
			h("p", {}, t("prize.about")),
			wear,
			!still() && confetti(),
		),
	);
	wear.focus();
}

/** Celebrate the best face that this device has not yet seen them earn. @param {Wire.Solo} solo */
export function celebrateNew({ faces }) {
	const seen = recall("celebrated", 0);
	remember("celebrated", faces.length);
	if (faces.length > seen) celebrate(faces[faces.length - 1]);
}

/** Both faces, as they wait at the top of the path. @param {Wire.Solo} solo */
export function prizes({ faces }) {
	const rows = Object.entries(EARNED_FACES).map(([key, kind]) => {
		const face = +key;
		const earned = faces.includes(face);
		return h(
			"li",
			{},
			h(
				"button",
				{ type: "button", disabled: !earned, onclick: () => celebrate(face) },
				portrait({ name: "", face }),
				h("span", {}, h("b", {}, faceName(face)), h("small", {}, t(`prize.${kind}`))),
				icon(earned ? "yes" : "lock"),
			),
		);
	});
	return h("ul", "prizes", ...rows);
}
