// A player's progress in the day's deal and the ladder, and this browser's copy of it.
import { heldToken, newToken } from "../lib/player.js";
import { recall, remember } from "../lib/storage.js";
import { dateOf, t } from "../lib/words.js";
import { get, ownDay } from "./api.js";

/** The name of a day's deal. @param {string} day */
export const dealName = (day) =>
	day === ownDay() ? t("daily.title") : t("daily.of", { date: dateOf(day, "medium") });

export const lastProgress = () => recall("solo", /** @type {Partial<Wire.Progress>} */ ({}));

/** @returns {Promise<Wire.Solo>} */
export async function fetchProgress(day = ownDay(), club = "") {
	const asker = heldToken();
	const ask = (/** @type {string} */ when) =>
		get(
			`solo?${[when && `day=${when}`, club && `club=${club}`].filter(Boolean).join("&")}`,
			asker || newToken(),
		); // looking makes nobody a player
	// If that day is over, or the device's date is wrong, the server's will do.
	const solo = await ask(day).catch((error) => (error.cause === 400 ? ask("") : Promise.reject(error)));
	const { daily, streak, steps_won, ladder, faces } = solo;
	if (asker && asker === heldToken() && day === ownDay())
		remember("solo", { day, daily, streak, steps_won, steps: ladder.length, faces });
	return solo;
}
