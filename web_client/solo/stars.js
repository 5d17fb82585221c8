// A step's three stars: what each asks for, and which have been won.
import { h, svg } from "../lib/dom.js";
import { t } from "../lib/words.js";

export const MOST_STARS = 3;
const STAR = "M12 2l3 6.4 7 .9-5.1 4.8 1.3 6.9L12 17.6 5.8 21l1.3-6.9L2 9.3l7-.9z";

/** @param {boolean} won */
export const star = (won) =>
	svg(
		"svg",
		{ class: won ? "star won" : "star", viewBox: "0 0 24 24", "aria-hidden": true },
		svg("path", { d: STAR }),
	);

/** @param {number} count */
export const stars = (count) =>
	h(
		"span",
		{ class: "stars", role: "img", "aria-label": t("ladder.stars", { number: count, most: MOST_STARS }) },
		...Array.from({ length: MOST_STARS }, (_, below) => star(below < count)),
	);

/** What each star asks for. @param {Wire.Goal} goal @param {number} won @param {number} [reached] the figure of a round just played */
export function conditions({ kind, number }, won, reached) {
	const hasFigure = reached !== undefined && kind !== "no_draw" && kind !== "wild_last";
	const texts = [t("ladder.star.win"), t("ladder.star.noHint"), t(`ladder.goal.${kind}`, { number })];
	const rows = texts.map((text, below) =>
		h(
			"li",
			{},
			h("span", below < won ? { role: "img", "aria-label": t("ladder.won") } : {}, star(below < won)),
			h(
				"span",
				{},
				text,
				hasFigure &&
					below === MOST_STARS - 1 &&
					h("small", "quiet", t("ladder.reached", { number: reached })),
			),
		),
	);
	return h("ol", "star-conditions", ...rows);
}
