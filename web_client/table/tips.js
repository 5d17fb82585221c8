// A first game teaches itself. Each tip is shown at the moment that it is needed, and only then.
import { change, setting, stats } from "../lib/player.js";
import { maybe } from "../lib/words.js";
import { canHurry, myTurn } from "./cues.js";

const NEWCOMER_ROUNDS = 5;

/** The most pressing first. @type {Record<string, (view: View) => unknown>} */
const MOMENTS = {
	call: ({ can, playable, penalty }) => can?.includes("call") && playable && !penalty && !setting("autoCall"),
	catch: ({ can }) => can?.includes("catch"),
	play: (view) => myTurn(view) && view.playable && !view.penalty,
	draw: (view) => myTurn(view) && !view.playable && !view.penalty,
	wild: (view) => myTurn(view) && view.playable?.includes("W"),
	skip: (view) => myTurn(view) && view.playable?.some((card) => card[1] === "S"),
	reverse: (view) => myTurn(view) && view.playable?.some((card) => card[1] === "R"),
	hurry: (view) => canHurry(view) && setting("tips").includes("play"),
};

/** A card's tip is its line in How to play. @param {string} name */
const textOf = (name) => maybe(`tip.${name}`) ?? maybe(`guide.${name}`);

export function tips() {
	let showing = { name: "", step: 0 };
	/** @param {View} view */
	return (view) => {
		// One bot's move is too short to read a tip in.
		const lasts = showing.step === view.step || (showing.name === "hurry" && !view.can?.includes("catch"));
		if (lasts && MOMENTS[showing.name]?.(view)) return textOf(showing.name);
		showing.name = "";
		const seen = setting("tips");
		const name = Object.keys(MOMENTS).find((one) => !seen.includes(one) && MOMENTS[one](view));
		if (!name || stats().rounds >= NEWCOMER_ROUNDS) return undefined;
		showing = { name, step: view.step };
		queueMicrotask(() => change("tips", [...seen, name]));
		return textOf(name);
	};
}
