// A player's progress in the day's deal and the ladder, and this browser's copy of it.
import { heldToken, newToken } from "../lib/player.js";
import { recall, remember } from "../lib/storage.js";
import { get, ownDay } from "./api.js";

export const lastProgress = () => recall("solo", /** @type {Partial<Wire.Progress>} */ ({}));

/** @returns {Promise<Wire.Solo>} */
export async function fetchProgress(day = ownDay(), club = "") {
	const asker = heldToken();
	const solo = await get(`solo?day=${day}${club && `&club=${club}`}`, asker || newToken()); // looking makes nobody a player
	const { daily, streak, steps_won, ladder } = solo;
	if (asker && asker === heldToken() && day === ownDay())
		remember("solo", { day, daily, streak, steps_won, steps: ladder.length });
	return solo;
}
