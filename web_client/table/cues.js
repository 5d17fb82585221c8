// How the game gets a player's attention: sound, the tab's title and a buzz.
import { sound } from "../lib/sound.js";
import { t } from "../lib/words.js";

/** @param {View} [view] */
export const myTurn = (view) => view?.turn !== undefined && view.turn === view.you;

/** @type {Partial<Record<GameEvent["type"], string>>} */
const TUNES = { called: "call", challenged: "action", dealt: "draw" };

/** @param {GameEvent} event @param {View} view */
function tune({ type, card, why, winner }, view) {
	if (type === "play") return /^.\d$/.test(card) && card !== "W4" ? "play" : "action";
	if (type === "took") return why === "draw" ? "draw" : "penalty";
	if (type === "ended") return winner === view.you ? "win" : "lose";
	return TUNES[type];
}

/** @param {View | undefined} last @param {View} view @param {GameEvent[]} events */
export function cue(last, view, events) {
	const tunes = events.flatMap((event) => tune(event, view) ?? []);
	if (myTurn(view) && !myTurn(last)) {
		tunes.push("turn");
		if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
	}
	if (!myTurn(view) && view.playable && view.step !== last?.step) tunes.push("clock");
	for (const [place, name] of tunes.entries()) sound(name, place * 0.18);
	document.title = myTurn(view) ? t("table.tabTitle") : t("title");
}

let lastSecond = 0;

/** @param {View} view @param {number} now */
export function cueClock(view, now) {
	const second = myTurn(view) && view.deadline ? Math.ceil((view.deadline - now) / 1000) : 0;
	if (second !== lastSecond && second > 0 && second < 5) sound("clock");
	lastSecond = second;
}
