// The losers' cards turn over and count up into the winner's score, on its way to the target.
import { cardArt } from "../lib/art.js";
import { h, typed, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { cardName, number, t } from "../lib/words.js";
import { sound } from "./sound.js";

const BEGIN_MS = 700;
const COUNT_MS = 1800;

/** @param {Result} result @param {number | string} seat */
export const won = ({ winner, winners }, seat) => (winners ?? [winner]).includes(+seat);

/** Won the match, if this result ends one: on time, that need not be the round's winner. @param {Result} result @param {number | string} seat */
export const wonOverall = (result, seat) =>
	result.places && decided(result) ? result.places[seat] === 1 : won(result, seat);

/** Not given up for want of players. @param {Pick<Result, "winner" | "time_up">} result */
export const decided = ({ winner, time_up }) => winner !== undefined || !!time_up;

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

/** @param {Result} result @param {View} view */
export function tally(result, view) {
	const { names, hands, values, scores, points } = result;
	const target = +view.rules.target;
	/** @type {{el: HTMLElement, value: number}[]} */
	const hidden = [];
	/** @type {((counted: number) => void)[]} */
	const counters = [];

	/** @param {string} seat */
	function row(seat) {
		const cards = (hands[seat] ?? []).map((card, place) => {
			const value = values[seat][place];
			const sides = h(
				"span",
				{ class: "sides", role: "img", "aria-label": cardName(card) },
				cardArt(),
				cardArt(card),
			);
			const el = h("span", "worth", sides, h("small", {}, number(value)));
			hidden.push({ el, value });
			return el;
		});
		const [gain, total, runner] = [h("b", "gain"), h("b", { "aria-hidden": true }), h("i")];
		/** @param {number} counted */
		function count(counted) {
			const score = scores[seat] - (won(result, seat) ? points - counted : 0);
			write(gain, won(result, seat) ? t("result.points", { count: counted }) : "");
			write(total, t("seat.points", { count: score }));
			runner.style.scale = `${Math.min(1, score / target)} 1`;
		}
		counters.push(count);
		return h(
			"li",
			won(result, seat) ? "winner" : "",
			portrait(whoWas(result, view, seat)),
			typed(names[seat], "name"),
			h(
				"span",
				"cards",
				gain,
				...cards,
				cards.length > 1 && h("small", "quiet sum", `= ${number(sum(values[seat]))}`),
			),
			h("span", "total", total, h("span", "unseen", t("result.total", { count: scores[seat] }))),
			target > 0 && h("span", "race", runner),
		);
	}

	const el = h("ul", "tally", ...byScore(result).map(row));
	const [began, cards] = [performance.now(), hidden.length];
	let counted = 0;
	for (const count of counters) count(0);

	/** @param {number} left how many cards to leave face down */
	function turnOver(left) {
		if (hidden.length <= left) return false;
		for (const { el, value } of hidden.splice(0, hidden.length - left)) {
			el.classList.add("up");
			counted += value;
		}
		for (const count of counters) count(left ? counted : points);
		return true;
	}

	return {
		el,
		finish: () => turnOver(0),
		tick() {
			const done = (performance.now() - began - BEGIN_MS) / Math.min(COUNT_MS, Math.max(1, cards) * 220);
			if (turnOver(Math.max(0, Math.ceil(cards * (1 - done)))))
				sound("count", 0, Math.floor(6 * Math.min(1, done)));
		},
	};
}
