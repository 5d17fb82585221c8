// Taps that hurry the bots go on for a moment after the turn has come, and must not draw a card.
import { canHurry, myTurn } from "./cues.js";

const TO_TAP_MS = 200; // a tap that lands sooner than this was begun before the turn came
const TO_NOTICE_MS = 600;
const BETWEEN_TAPS_MS = 700;
const LONGEST_RUN_MS = 3000; // whoever taps the pile for longer does want a card

export function hurrying() {
	let [lastTap, turnSince, wasMine] = [0, 0, false];
	let [couldHurry, afterTheBots] = [false, false];
	return {
		/** @param {MouseEvent} tap one that hurried the bots */
		note(tap) {
			if (tap.detail) lastTap = tap.timeStamp; // a key press has no detail
		},
		/** Was this tap meant as one of those? @param {MouseEvent} tap */
		goOn({ detail, timeStamp: now }) {
			const inTheRun = now - lastTap < BETWEEN_TAPS_MS && now - turnSince < LONGEST_RUN_MS;
			const followsOne = !!lastTap && (inTheRun || now - turnSince < TO_NOTICE_MS);
			const goesOn = !!detail && (followsOne || (afterTheBots && now - turnSince < TO_TAP_MS));
			lastTap = goesOn ? now : 0;
			return goesOn;
		},
		/** @param {View} view */
		update(view) {
			if (myTurn(view) && !wasMine) [turnSince, afterTheBots] = [new Event("now").timeStamp, couldHurry];
			if (!myTurn(view) && wasMine) lastTap = 0;
			[wasMine, couldHurry] = [myTurn(view), canHurry(view)];
		},
	};
}
