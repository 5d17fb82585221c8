// The game in words, for the log and for screen readers.
import { cardName, colorNames, eventText, isolated, say, words } from "../words.js";

/** @param {View} view @param {GameEvent[]} events */
export function story(view, events) {
	const name = (/** @type {number} */ seat) => isolated(view.seats[seat]?.name ?? "");
	return events.map((event) => eventText(event, name, view.you)).filter(Boolean);
}

/** What is being waited for. @param {View} view */
export function prompt(view) {
	if (view.paused) return words.paused;
	if (view.turn === undefined) return "";
	if (view.call_by) return words.callNow;
	if (view.turn !== view.you) return say.turnOf(isolated(view.seats[view.turn].name));
	if (view.drawn) return words.playOrKeep;
	return view.playable ? words.yourTurn : words.mustDraw;
}

/** @param {Result} result @param {number} [you] */
export const verdict = ({ winner, names, final }, you) =>
	winner === undefined ? words.noWinner : say.won(isolated(names[winner]), winner === you, final);

/** @param {View | undefined} last @param {View} view @param {GameEvent[]} events */
export function narrate(last, view, events) {
	const lines = story(view, events);
	if (view.result && view.result.id !== last?.result?.id) lines.push(verdict(view.result, view.you));
	if (
		view.top &&
		view.color &&
		view.turn === view.you &&
		view.turn !== undefined &&
		view.step !== last?.step
	) {
		lines.push(`${prompt(view)}.`, say.top(cardName(view.top), colorNames[view.color]));
	}
	return lines.join(" ");
}
