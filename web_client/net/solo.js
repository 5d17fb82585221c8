// A player's progress in the day's deal and the ladder, and this browser's copy of it.
import { heldToken, newToken } from "../lib/player.js";
import { recall, remember } from "../lib/storage.js";
import { get } from "./api.js";

/** By the player's own calendar, as YYYY-MM-DD. */
export function ownDay(daysAgo = 0) {
	const now = new Date();
	return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)).toJSON().slice(0, 10);
}

export const lastProgress = () =>
	recall("solo", /** @type {Partial<Omit<Wire.Solo, "ladder"> & {steps: number}>} */ ({}));

/** @returns {Promise<Wire.Solo>} */
export async function fetchProgress(day = ownDay(), club = "") {
	const asker = heldToken();
	const solo = await get(`solo?day=${day}${club && `&club=${club}`}`, asker || newToken()); // looking makes nobody a player
	const { daily, streak, steps_won, ladder } = solo;
	if (asker && asker === heldToken() && day === ownDay())
		remember("solo", { day, daily, streak, steps_won, steps: ladder.length });
	return solo;
}
