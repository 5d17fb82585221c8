// What the page asks of the table unprompted: the player's name and face, the bots' pace, and a wait.
import { chosenName, myFace, onChange, setting } from "../lib/player.js";

/** Is the viewer the only person with a seat? @param {View} view */
export const alone = ({ seats, you }) =>
	you !== undefined && Object.values(seats).filter((who) => !who.bot).length === 1;

/** @param {Session} session @param {AbortSignal} ended */
export function keepInformed(session, ended) {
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
		if (!view || !told.hold) return;
		tell({ type: "rename", name: chosenName() || undefined, face: myFace() });
		if (view.you === undefined) return;
		const pace = /** @type {const} */ (["slow", "fast"]).find((one) => one === setting("pace")) ?? "normal";
		if (alone(view)) tell({ type: "set_pace", pace });
		const busy =
			document.hidden ||
			!!document.querySelector("dialog[open]") ||
			(!!view.result && !view.seats[view.you].ready);
		const on = alone(view) && view.phase !== "lobby" && busy;
		if (view.held && !on) told.hold = "by another tab";
		tell({ type: "hold", on });
	}

	addEventListener("dialogs", update, { signal: ended });
	document.addEventListener("visibilitychange", update, { signal: ended });
	onChange(update, ended);
	return {
		update,
		/** Joining has ended any hold. */
		tellAll() {
			told = { hold: JSON.stringify({ type: "hold", on: false }) };
			update();
		},
	};
}
