// The game in words, for the log and for screen readers.
import { cardName, colorNames, eventText, hintText, isolated, say, words } from "../lib/words.js";
import { catchable } from "./moves.js";

/** @param {string[]} before @param {string[]} now */
const added = (before, now) =>
	now.filter((card, i) => i - now.indexOf(card) >= before.filter((c) => c === card).length);

/** @param {View} view @param {GameEvent[]} events */
export function story(view, events) {
	const name = (/** @type {number} */ seat) => isolated(view.seats[seat]?.name ?? "");
	const sealed =
		view.commitment && events.some(({ type }) => type === "dealt") ? say.sealed(view.commitment) : "";
	return [...events.map((event) => eventText(event, name, view.you)), sealed].filter(Boolean);
}

/** @param {View} view */
export const advice = ({ hint, seats }) => (hint ? hintText(hint, seats[hint.target ?? -1]?.name) : "");

/** What is being waited for. @param {View} view */
export function prompt(view) {
	if (view.paused) return words.paused;
	if (view.turn === undefined) return "";
	if (view.call_by) return words.callNow;
	if (view.turn !== view.you && view.playable) return words.jumpNow;
	if (view.turn !== view.you) return say.turnOf(isolated(view.seats[view.turn].name));
	if (view.penalty) return say.penalty(view.penalty, view.playable);
	if (view.drawn) return words.playOrKeep;
	return view.playable ? words.yourTurn : words.mustDraw;
}

/** A newcomer may have the winner's seat by now. @param {Result} result @param {View} view */
export const verdict = ({ winner, names, final }, { you, seats }) =>
	winner === undefined
		? words.noWinner
		: say.won(isolated(names[winner]), winner === you && names[you] === seats[you].name, final);

/** @param {View | undefined} last @param {View} view @param {GameEvent[]} events */
export function narrate(last, view, events) {
	const lines = story(view, events);
	const took = events.some((event) => event.type === "took" && event.seat === view.you && event.count);
	if (took) lines.push(say.drew(added(last?.hand ?? [], view.hand ?? []).map(cardName)));
	const swapped = events.some(
		(e) => e.type === "rotated" || (e.type === "swapped" && [e.seat, e.target].includes(view.you ?? -1)),
	);
	if (swapped && view.hand) lines.push(say.newHand(view.hand.map(cardName)));
	if (prompt(view) === words.jumpNow && view.step !== last?.step) lines.push(words.jumpNow);
	if (advice(view) !== (last && advice(last))) lines.push(advice(view));
	if (view.call_by && !last?.call_by) lines.unshift(words.callNow);
	if (view.can?.includes("catch") && !last?.can?.includes("catch")) {
		lines.unshift(say.canCatch(isolated(view.seats[catchable(view)].name)));
	}
	if (view.result && view.result.id !== last?.result?.id) lines.push(verdict(view.result, view));
	if (
		view.top &&
		view.color &&
		view.turn === view.you &&
		view.turn !== undefined &&
		view.step !== last?.step
	) {
		lines.push(
			`${prompt(view)}.`,
			say.top(cardName(view.top), colorNames[view.color]),
			say.played(view.playable?.length),
		);
	}
	return lines.join(" ").trim();
}
