// The losers' cards turn over and count up into the winner's score, on its way to the target.
import { cardArt } from "../lib/art.js";
import { h, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { cardName, number, t } from "../lib/words.js";

const BEGIN_MS = 700;
const COUNT_MS = 1800;

/** @param {Result} result @param {number | string} seat */
export const won = ({ winner, winners }, seat) => (winners ?? [winner]).includes(+seat);

/** Won the match, if this result ends one: on time, that need not be the round's winner. @param {Result} result @param {number | string} seat */
export const wonOverall = (result, seat) =>
	decided(result) &&
	(result.places ? result.places[seat] === 1 && !result.stood_in?.includes(+seat) : won(result, seat));

/** It was not given up, and it counts. @param {Pick<Result, "winner" | "time_up" | "no_winner">} result */
export const decided = ({ winner, time_up, no_winner }) => !no_winner && (winner !== undefined || !!time_up);

/** Seats may have changed hands since. @param {Result} result @param {View} view @param {string} seat */
export const whoWas = ({ names }, { seats }, seat) =>
	seats[seat]?.name === names[seat] ? seats[seat] : { name: names[seat] };

/** @param {number[]} [values] */
const sum = (values = []) => values.reduce((total, value) => total + value, 0);

/** Above 0 if `a` did worse than `b`. @param {Result} result @param {string} a @param {string} b */
export const behind = (result, a, b) =>
	result.places
		? result.places[a] - result.places[b]
		: +won(result, b) - +won(result, a) || result.scores[b] - result.scores[a];

/** Equals share a place, and are listed by the points left in hand. @param {Result} result */
export const byScore = (result) =>
	Object.keys(result.names).sort(
		(a, b) => behind(result, a, b) || sum(result.values[a]) - sum(result.values[b]),
	);

/** The values of the cards left in hand, in the order in which they turn over. @param {Result} result */
const inHands = (result) => byScore(result).flatMap((seat) => result.values[seat] ?? []);

/** @param {Result} result @param {View} view @param {number} turned how many cards are face up so far */
export function tally(result, view, turned) {
	const { names, hands, values, scores, points } = result;
	const target = +view.rules.target;
	const all = inHands(result);
	const counted = turned < all.length ? sum(all.slice(0, turned)) : points;
	let laid = 0;

	/** @param {string} card @param {number} value */
	const worth = (card, value) =>
		h(
			"span",
			laid++ < turned ? "worth up" : "worth",
			h("span", { class: "sides", role: "img", "aria-label": cardName(card) }, cardArt(), cardArt(card)),
			h("small", {}, number(value)),
		);

	/** @param {string} seat */
	function row(seat) {
		const cards = (hands[seat] ?? []).map((card, place) => worth(card, values[seat][place]));
		const winner = won(result, seat);
		const score = scores[seat] - (winner ? points - counted : 0);
		const runner = h("i");
		runner.style.scale = `${Math.min(1, score / target)} 1`;
		return h(
			"li",
			{ key: seat, class: winner ? "winner" : "" },
			portrait(whoWas(result, view, seat)),
			typed(names[seat], "name"),
			h(
				"span",
				"cards",
				h("b", "gain", winner && t("result.points", { count: counted })),
				...cards,
				cards.length > 1 && h("small", "quiet sum", `= ${number(sum(values[seat]))}`),
			),
			h(
				"span",
				"total",
				h("b", { "aria-hidden": true }, t("seat.points", { count: score })),
				h("span", "unseen", t("result.total", { count: scores[seat] })),
			),
			target > 0 && h("span", "race", runner),
		);
	}

	return h("ul", { key: `tally ${result.id}`, class: "tally" }, ...byScore(result).map(row));
}

/** How far the count has come, this long after the result appeared. @param {Result} result @param {number} ms */
export function countAfter(result, ms) {
	const cards = inHands(result).length;
	const share = Math.max(0, Math.min(1, (ms - BEGIN_MS) / Math.min(COUNT_MS, Math.max(1, cards) * 220)));
	return { share, turned: Math.floor(cards * share) };
}
