// How the game gets a player's attention: sound, the tab's title and a buzz.
import { may } from "../lib/may.js";
import { setting } from "../lib/player.js";
import { siteName, t } from "../lib/words.js";
import { sound } from "./sound.js";
import { wonOverall } from "./tally.js";

/** @typedef {import("./sound.js").SoundName} SoundName */

export const LOW_CLOCK_SECONDS = 5;
export const LAST_MINUTE_MS = 60000;

/** @param {View} [view] */
export const myTurn = (view) => view?.turn !== undefined && view.turn === view.you && !view.covered;

/** @type {Partial<Record<GameEvent["type"], SoundName>>} */
const SOUNDS = {
	dealt: "deal",
	reshuffled: "shuffle",
	skipped: "skip",
	reversed: "reverse",
	penalty: "stack",
	swapped: "swap",
	rotated: "swap",
	jumped_in: "jump",
	called: "call",
	catch: "catch",
	challenged: "challenge",
	time_out: "timeOut",
	time_up: "timeOut",
	sat: "turn",
};

/** @param {GameEvent} event @param {View} view @returns {SoundName[]} */
function soundsOf({ type, seat, color, why, count }, { you, result }) {
	if (type === "play")
		return [
			...(seat === you ? [] : /** @type {const} */ (["play"])),
			...(color ? /** @type {const} */ (["color"]) : []),
		];
	if (type === "took") return [why === "draw" ? "draw" : count > 2 ? "heavy" : "penalty"];
	if (type === "ended")
		return [
			you !== undefined && result && !wonOverall(result, you) ? "lose" : result?.final ? "match" : "win",
		];
	const name = SOUNDS[type];
	return name ? [name] : [];
}

/** The sound of the button that is wanted now, for someone who cannot read it. @param {View} [view] @returns {SoundName | undefined} */
function chanceIn({ can = [], playable, call_by } = /** @type {View} */ ({})) {
	if (call_by) return "mustCall";
	if (can.includes("catch")) return "canCatch";
	if (can.includes("keep")) return "keep";
	if (can.includes("draw") && !playable) return "mustDraw";
}

/** @param {number | number[]} pattern */
export function buzz(pattern) {
	if (setting("vibrate") && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(pattern);
}

/** @param {View | undefined} last @param {View} view @param {GameEvent[]} events */
export function cue(last, view, events) {
	const sounds = events.flatMap((event) => soundsOf(event, view));
	if (myTurn(view) && !myTurn(last)) {
		sounds.push("turn");
		buzz(50);
	}
	if (events.some(({ type, seat, why }) => type === "took" && seat === view.you && why !== "draw"))
		buzz([40, 50, 40]);
	const chance = chanceIn(view);
	if (chance && chance !== chanceIn(last)) sounds.push(chance);
	if (!myTurn(view) && view.playable && view.step !== last?.step) sounds.push("clock");
	for (const [place, name] of sounds.entries())
		sound(name, place * 0.22, name === "stack" ? Math.min(8, view.penalty ?? 0) : 0);
	if (myTurn(view) !== myTurn(last))
		document.title = myTurn(view) ? t("table.tabTitle", { site: siteName() }) : siteName();
}

let lastSecond = 0;

/** @param {View} view @param {number} now */
export function cueClock(view, now) {
	const second = myTurn(view) && view.deadline ? Math.ceil((view.deadline - now) / 1000) : 0;
	if (second !== lastSecond && second > 0 && second <= LOW_CLOCK_SECONDS)
		sound("clock", 0, LOW_CLOCK_SECONDS - second);
	lastSecond = second;
}

/** @param {View | undefined} view */
export const canHurry = (view) => may(view, "hurry") && !myTurn(view);
