// A first game teaches itself. Each tip is shown at the moment that it is needed, and only then.
import { change, setting, stats } from "../lib/player.js";
import { maybe } from "../lib/words.js";
import { myTurn } from "./cues.js";

const NEWCOMER_ROUNDS = 5;

/** The most pressing first. @type {Record<string, (view: View) => unknown>} */
const MOMENTS = {
	call: ({ can, playable, penalty }) => can?.includes("call") && playable && !penalty && !setting("autoCall"),
	catch: ({ can }) => can?.includes("catch"),
	play: (view) => myTurn(view) && view.playable && !view.penalty,
	draw: (view) => myTurn(view) && !view.playable && !view.penalty,
	wild: (view) => myTurn(view) && view.playable?.includes("W"),
};

export function tips() {
	let showing = { name: "", step: 0 };
	/** @param {View} view */
	return (view) => {
		if (showing.step === view.step && MOMENTS[showing.name]?.(view)) return maybe(`tip.${showing.name}`);
		const seen = setting("tips");
		const name = Object.keys(MOMENTS).find((one) => !seen.includes(one) && MOMENTS[one](view));
		if (!name || stats().rounds >= NEWCOMER_ROUNDS) return undefined;
		showing = { name, step: view.step };
		queueMicrotask(() => change("tips", [...seen, name]));
		return maybe(`tip.${name}`);
	};
}
