// The one way to a table or a club. Whatever led to a club's table, it is shown within its club, whose
// socket stays open so that each seating can take the member to their next table.
import { closeDialogs } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { lazy } from "../lib/lazy.js";
import { runTable } from "../table/controller.js";
import { waitScreen } from "./entry.js";

/** @param {App} app @param {Entry} entry @param {AbortSignal} movedOn @param {string} [typed] */
export function enter(app, entry, movedOn, typed) {
	let [inClub, turnedAway] = [false, false];
	/** @type {{showRoom(): boolean} | undefined} */
	let club;
	/** @type {{party: Session, left: AbortController} | undefined} */
	let table;
	const clubNotice = h("div", { hidden: true });

	/** @type {Tables} */
	const tables = {
		notice: clubNotice,
		finisher: () => undefined, // until the club has been entered
		showing: () => table?.party.table,
		show(way, slots = []) {
			showTable(way, undefined, slots[0]);
			tables.bring(slots);
		},
		bring(slots) {
			for (const slot of slots) table?.party.bring(slot, true);
		},
		leave() {
			table?.left.abort();
			table = undefined;
		},
		backToClub() {
			tables.leave();
			if (!club?.showRoom()) app.show(waitScreen(app));
		},
		goOnAlone() {
			[inClub, turnedAway] = [false, true];
		},
	};

	/** The app as a table sees it. Within a club, home is the club's room, and the address is the club's. @type {App} */
	const atTable = {
		...app,
		clubNotice,
		finishInClub: (code) => tables.finisher(code),
		get inClub() {
			return inClub;
		},
		home: () => (inClub ? tables.backToClub() : app.home()),
		goTo: (query) => inClub || app.goTo(query),
	};

	/** @param {Entry} way @param {string} [code] as it was typed @param {number} [slot] */
	function showTable(way, code, slot) {
		tables.leave();
		closeDialogs();
		const left = new AbortController();
		table = { party: runTable(atTable, way, left.signal, joinItsClub, code, slot), left };
	}

	/** The table stays connected meanwhile, or a stand-in would take its player's turn. @param {string} code */
	function joinItsClub(code) {
		if (inClub || turnedAway) return;
		app.goTo(`?table=${tables.showing()}`); // for a reload before the club has answered
		joinClub({ type: "join_club", club: code, resume: true });
	}

	/** @param {Entry} way @param {string} [code] as it was typed */
	function joinClub(way, code) {
		inClub = true;
		lazy(
			() => import("../club/controller.js"),
			({ runClub }) => {
				if (!movedOn.aborted) club = runClub(app, way, movedOn, tables, code);
			},
		)();
	}

	movedOn.addEventListener("abort", tables.leave);
	if (entry.type === "create_club" || entry.type === "join_club") joinClub(entry, typed);
	else showTable(entry, typed);
}
