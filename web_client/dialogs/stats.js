// This device's record. It is read afresh for each result, because another tab may have counted it.
import { ask, dialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { statNames, words } from "../lib/words.js";

function read() {
	/** @type {Record<string, any>} */
	const stored = recall("stats", {});
	/** @param {string} name */
	const count = (name) => (Number.isSafeInteger(stored[name]) && stored[name] > 0 ? stored[name] : 0);
	return {
		figures: Object.fromEntries(Object.keys(statNames).map((name) => [name, count(name)])),
		counted: Array.isArray(stored.counted) ? stored.counted : [],
	};
}

/** @param {View} view */
export function countResult({ result, you, seats }) {
	if (result?.winner === undefined || you === undefined || result.names[you] !== seats[you].name) return;
	const { figures, counted } = read();
	if (counted.includes(result.id)) return;
	figures.rounds++;
	if (result.winner === you) {
		figures.wins++;
		figures.matches += result.final ? 1 : 0;
		figures.best = Math.max(figures.best, result.points);
		figures.bestStreak = Math.max(figures.bestStreak, ++figures.streak);
	} else figures.streak = 0;
	remember("stats", { ...figures, counted: [...counted.slice(-49), result.id] });
}

export function showStats() {
	const { figures } = read();
	const rows = Object.entries(statNames).flatMap(([name, label]) => [
		h("dt", {}, label),
		h("dd", {}, `${figures[name]}`),
	]);
	const reset = () => {
		remember("stats", { counted: read().counted });
		showStats();
	};
	dialog(
		words.stats,
		h("dl", {}, ...rows),
		h(
			"div",
			"row",
			button(words.reset, () => ask(words.resetQuestion, reset)),
		),
	);
}
