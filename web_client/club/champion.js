// The dialog that announces a new champion.
import { icon } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { still } from "../lib/looks.js";
import { t } from "../lib/words.js";
import { confetti } from "../table/podium.js";
import { sound } from "../table/sound.js";

export function championDialog() {
	/** @type {number | undefined} */
	let lastAt;
	/** @param {ClubView} club */
	return ({ champions = [] }) => {
		const fresh = champions.filter(({ at }) => at > (lastAt ?? Infinity));
		lastAt = champions.at(-1)?.at ?? 0;
		if (!fresh.length) return;
		const names = fresh.map(({ name }) => name);
		dialog(
			t("tournament.title"),
			h(
				"div",
				{ class: "champion", "data-mood": "glad" },
				icon("crown"),
				h("div", "faces", ...fresh.map(portrait)),
				h("h3", {}, t("tournament.champion", { names, count: names.length })),
			),
			!still() && confetti(),
		);
		sound("match");
	};
}
