// The host gives one person longer turns, or no clock.
import { liveDialog } from "../lib/dialog.js";
import { button, h, set } from "../lib/dom.js";
import { t, textsOf } from "../lib/words.js";

/** @param {Session} session @param {string} who @param {string} name */
export function showMoreTime(session, who, name) {
	/** @param {string} time */
	async function give(time) {
		const command = /** @type {Wire.GiveTime} */ ({ type: "give_time", who, time });
		if (await session.send(command)) el.close();
	}
	function choices() {
		const { seats = {}, guests } = session.view ?? {};
		const given = (guests?.[who] ?? Object.values(seats).find(({ id }) => id === who))?.time ?? "usual";
		return Object.entries(textsOf("turnTime")).map(([time, label]) =>
			set(
				button(label, () => give(time), "chip"),
				{ "aria-pressed": time === given },
			),
		);
	}
	const el = liveDialog(t("time.for", { name }), () => [h("div", "chips", ...choices())]);
}
