// The end of a match: the places, and what was worth remembering.
import { COLORS, icon, shape } from "../lib/art.js";
import { fittedName, h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { maybe, number, t } from "../lib/words.js";
import { behind, byScore, whoWas, wonOverall } from "./tally.js";

const CONFETTI = 28;

/** @param {number} count */
const points = (count) => t("seat.points", { count });

/** @param {Result} result @param {View} view */
export function podium(result, view) {
	const { scores, names, places, left, highlights = [] } = result;
	const steps = byScore(result).map((seat) => {
		const ahead = Object.keys(names).filter((other) => behind(result, seat, other) > 0).length;
		const place = places?.[seat] ?? 1 + ahead / (result.winners?.length ?? 1);
		const level = Object.keys(names).some(
			(other) => scores[other] === scores[seat] && places?.[other] !== places?.[seat],
		);
		return h(
			"li",
			{ key: seat, "data-place": place, "data-mood": wonOverall(result, seat) && "glad" },
			wonOverall(result, seat) && icon("crown"),
			portrait(whoWas(result, view, seat)),
			fittedName(names[seat], +seat === view.you ? "mine" : ""),
			h(
				"span",
				"step",
				h("b", {}, number(place)),
				h("small", {}, points(scores[seat])),
				result.stood_in?.includes(+seat) && h("small", "in-hand", t("result.notTheirs")),
				level &&
					left &&
					!result.stood_in?.includes(+seat) &&
					h("small", "in-hand", t("result.inHand", { points: points(left[seat]) })),
			),
		);
	});
	const told = highlights
		.map(({ kind, ...slots }) => {
			const partners = kind === "big_round" && slots.other && { name: [slots.name, slots.other] };
			return maybe(`highlight.${kind}`, { ...slots, ...partners });
		})
		.map((text) => text && h("li", {}, text));
	return [
		h("ol", { key: `podium ${result.id}`, class: "podium", dir: "ltr" }, ...steps),
		told.some(Boolean) && h("ul", "highlights", ...told),
	];
}

export function confetti() {
	const pieces = Array.from({ length: CONFETTI }, (_, n) => {
		const piece = h("i", {}, shape(COLORS[n % 4]));
		piece.style.left = `${(n * 37) % 100}%`;
		piece.style.animationDelay = `${0.4 + Math.random() * 0.9}s`;
		piece.style.animationDuration = `${1.5 + Math.random()}s`;
		return piece;
	});
	return h("div", { class: "confetti", "aria-hidden": true }, ...pieces);
}
