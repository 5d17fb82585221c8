// This device's record. It is read afresh for each result, because another tab may have counted it.
import { recall, remember } from "./storage.js";

const FIGURES = ["rounds", "wins", "matches", "best", "streak", "bestStreak"];

export function readStats() {
	/** @type {Record<string, any>} */
	const stored = recall("stats", {});
	/** @param {string} name */
	const count = (name) => (Number.isSafeInteger(stored[name]) && stored[name] > 0 ? stored[name] : 0);
	return {
		figures: Object.fromEntries(FIGURES.map((name) => [name, count(name)])),
		counted: Array.isArray(stored.counted) ? stored.counted : [],
	};
}

/** @param {View} view */
export function countResult({ result, you, seats }) {
	if (result?.winner === undefined || you === undefined || result.names[you] !== seats[you].name) return;
	const { figures, counted } = readStats();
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

export const resetStats = () => remember("stats", { counted: readStats().counted });
