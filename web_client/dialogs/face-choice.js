// Choosing a face.
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { FACE_COUNT, faceName, kindOf, portrait } from "../lib/faces.js";
import { change, myFace } from "../lib/player.js";
import { t } from "../lib/words.js";
import { lastProgress } from "../net/solo.js";

/** @param {(face: number) => void} [choose] @param {number[]} [earned] on the ladder */
export function faceChoice(
	chosen = myFace(),
	choose = (face) => change("face", face),
	earned = lastProgress().faces ?? [],
) {
	const choice = (/** @type {number} */ face) =>
		h(
			"label",
			{},
			h("input", {
				type: "radio",
				name: "face",
				"aria-label": faceName(face),
				checked: kindOf(face) === kindOf(chosen),
				onchange: () => choose(face),
			}),
			portrait({ name: "", face }),
		);
	const faces = [...Array(FACE_COUNT).keys(), ...earned].map(choice);
	return h("div", { class: "face-choice", role: "radiogroup", "aria-label": t("settings.face") }, ...faces);
}

/** A tap chooses and closes. The arrow keys only choose, and they make a click that has no count. */
export function askFace() {
	const faces = faceChoice();
	const el = dialog(t("settings.face"), faces);
	faces.addEventListener("click", ({ detail }) => detail && setTimeout(() => el.close()));
	return el;
}
