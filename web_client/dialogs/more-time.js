// The host gives one person longer turns, or no clock.
import { dialog } from "../lib/dialog.js";
import { button, h, set } from "../lib/dom.js";
import { t, textsOf } from "../lib/words.js";

/** @param {Session} session @param {string} who @param {{name: string, time?: string}} person */
export function showMoreTime(session, who, { name, time: given = "usual" }) {
	/** @param {string} time */
	async function give(time) {
		const command = /** @type {Wire.GiveTime} */ ({ type: "give_time", who, time });
		if (await session.send(command)) el.close();
	}
	const choices = Object.entries(textsOf("turnTime")).map(([time, label]) =>
		set(
			button(label, () => give(time), "chip"),
			{ "aria-pressed": time === given },
		),
	);
	const el = dialog(t("time.for", { name }), h("div", "chips", ...choices));
}
