// The main button under a result. The view says what comes next, and this says how it is done.
import { openDaily, openLadder } from "../dialogs/index.js";
import { may } from "../lib/may.js";
import { findTable } from "../lib/quick-start.js";
import { newMatch } from "./bar.js";
import { askForOneMore } from "./rematch.js";

/**
 * @typedef {object} Way
 * @property {import("../lib/words.js").Key} label
 * @property {(context: TableContext) => unknown} go
 * @property {boolean} [outlastsTable] it still works when the table has closed
 */

/** @param {TableContext} context */
const sayReady = ({ session }) => may(session.view, "ready") && session.send({ type: "ready" });

/** @param {TableContext} context */
const toLadder = ({ app, session }) => openLadder(app, session);

/** @type {Record<NonNullable<View["onward"]>, Way>} */
const AFTER_A_MATCH = {
	start: { label: "result.again", go: newMatch },
	rematch: { label: "result.again", go: ({ session }) => askForOneMore(session) },
	lobby: { label: "result.lobby", go: ({ leavePodium }) => leavePodium() },
	club: {
		label: "club.back",
		go(context) {
			sayReady(context);
			context.app.home();
		},
	},
	find_table: { label: "result.again", go: ({ app }) => findTable(app), outlastsTable: true },
	try_again: { label: "solo.again", go: newMatch, outlastsTable: true },
	share: { label: "share", go: ({ app, session }) => openDaily(app, session), outlastsTable: true },
	next_step: { label: "ladder.next", go: toLadder, outlastsTable: true },
	ladder: { label: "ladder.title", go: toLadder, outlastsTable: true },
};

/** @param {View} view @returns {Way} */
export const onward = (view) =>
	view.onward
		? AFTER_A_MATCH[view.onward]
		: { label: may(view, "ready") ? "result.ready" : "result.waitingForOthers", go: sayReady };
