// Who waits for a seat, in the order in which they get one.
import { h, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { t } from "../lib/words.js";

const SHOWN = 6;

/** @param {View} view */
export function queue({ guests = {} }) {
	const waiting = Object.entries(guests)
		.filter(([, who]) => who.place)
		.sort(([, a], [, b]) => (a.place ?? 0) - (b.place ?? 0));
	const row = (/** @type {[string, Wire.GuestView]} */ [id, who]) =>
		h(
			"li",
			{ key: id, class: who.away ? "away" : "" },
			portrait(who),
			typed(who.name),
			(who.away || who.plays_in === 1) && h("small", "quiet", t(who.away ? "seat.away" : "seat.next")),
		);
	return (
		waiting.length > 0 &&
		h(
			"div",
			{ key: "queue", class: "queue" },
			h("p", "quiet", t("players.waiting")),
			h(
				"ol",
				{},
				...waiting.slice(0, SHOWN).map(row),
				waiting.length > SHOWN && h("li", { key: "more" }, `+${waiting.length - SHOWN}`),
			),
		)
	);
}
