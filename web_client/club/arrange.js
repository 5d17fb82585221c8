// Arranging a seating by hand.
import { personRow } from "../dialogs/players.js";
import { liveDialog, redrawDialogs } from "../lib/dialog.js";
import { button, h, select, set } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @param {Session} session @param {() => ClubView} now the club as it is now */
export function arrangeSeating(session, now) {
	/** @type {Record<string, string>} each member's table, if they have been given one */
	const chosen = {};
	const free = () =>
		Object.entries(now().members).filter(
			([, who]) => (who.here || (who.seated_until ?? 0) > session.now()) && !who.table && !who.sitting_out,
		);
	const numbers = () => Array.from({ length: Math.floor(free().length / 2) }, (_, place) => place + 1);
	const at = (/** @type {number} */ number) => free().flatMap(([id]) => (+chosen[id] === number ? id : []));

	/** @param {[string, Wire.MemberView]} member */
	function row([id, who]) {
		const options = Object.fromEntries(numbers().map((number) => [number, t("club.table", { number })]));
		const choice = select({ 0: t("arrange.any"), ...options }, chosen[id] ?? "0", (number) => {
			chosen[id] = number;
			redrawDialogs();
		});
		return personRow(id, who, [], [set(choice, { "aria-label": t("arrange.tableFor", { name: who.name }) })]);
	}

	const wrong = () => numbers().find((number) => at(number).length === 1 || at(number).length > 4);

	async function seat() {
		const tables = numbers()
			.map(at)
			.filter((ids) => ids.length);
		if (!wrong() && (await session.send({ type: "seat_all", tables }))) el.close();
	}

	const el = liveDialog(t("arrange.title"), () => [
		h("ul", "players", ...free().map(row)),
		h("p", { class: "problem", role: "status" }, !!wrong() && t("arrange.size", { number: wrong() })),
		set(button(t("club.seatAll"), seat, "main"), { "aria-disabled": !!wrong() }),
	]);
}
