// What the page sends unprompted: the bots' pace, and a solo game's hold.
import { may, offered } from "../lib/may.js";
import { onChange, setting } from "../lib/player.js";

/** @param {Session} session @param {AbortSignal} ended */
export function syncPreferences(session, ended) {
	/** @type {Record<string, string>} what the table was last told, by kind of command */
	let told = {};

	/** @param {Command} command */
	function tell(command) {
		const text = JSON.stringify(command);
		if (told[command.type] !== text) session.send(command, true);
		told[command.type] = text;
	}

	function update() {
		const { view } = session;
		if (view?.you === undefined || !told.hold) return;
		const pace = /** @type {const} */ (["slow", "fast"]).find((one) => one === setting("pace")) ?? "normal";
		if (may(view, "set_pace")) tell({ type: "set_pace", pace });
		const busy =
			document.hidden ||
			!!document.querySelector("dialog[open]") ||
			(!!view.result && !view.seats[view.you].ready);
		const on = offered(view, "hold") && busy;
		const byAPerson = view.cut_off || view.held_until; // only a tap ends those
		if (view.held && !byAPerson && !on) told.hold = "by another tab";
		if (!byAPerson) tell({ type: "hold", on });
	}

	addEventListener("dialogs", update, { signal: ended });
	document.addEventListener("visibilitychange", update, { signal: ended });
	onChange(update, ended);
	return {
		update,
		/** Joining has ended any hold. */
		sendAll() {
			told = { hold: JSON.stringify({ type: "hold", on: false }) };
			update();
		},
	};
}
