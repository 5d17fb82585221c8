// A stay at a table: its session, and the lobby or the table that shows it.
import { closeDialogs } from "../lib/dialog.js";
import { announce, toast } from "../lib/notices.js";
import { countResult } from "../lib/stats.js";
import { recall, remember } from "../lib/storage.js";
import { sudden } from "../lib/taps.js";
import { t } from "../lib/words.js";
import { Session } from "../net/session.js";
import { tableTalk } from "../table/chat.js";
import { cue, cueClock } from "../table/cues.js";
import { narrate } from "../table/narration.js";
import { ending, nameScreen } from "./door.js";
import { lobbyScreen } from "./lobby.js";
import { tableScreen } from "./table.js";

/** @param {App} app @param {Entry} entry @param {AbortSignal} ended */
export function play(app, entry, ended) {
	/** @type {View | undefined} */
	let last;
	/** @type {Part} */
	let screen;
	const session = new Session(entry, { view: show, over });
	const chat = tableTalk(session);
	// Frames stop in a hidden tab, which is just where the low clock needs to be heard.
	const clock = setInterval(() => last && cueClock(last, session.now()), 250);
	ended.addEventListener("abort", hangUp);

	function hangUp() {
		session.close();
		clearInterval(clock);
		document.title = t("title");
		closeDialogs();
	}

	/** @param {View} view @param {GameEvent[]} all */
	function show(view, all) {
		const inLobby = view.phase === "lobby";
		if (!last) app.goTo(session.table);
		if (!last || inLobby !== (last.phase === "lobby")) {
			closeDialogs(".players, .rules, .menu"); // these were kept up to date by the old screen
			screen = (inLobby ? lobbyScreen : tableScreen)(session, chat);
			const el = app.show({ ...screen, tick: () => screen.tick?.(session.now()) });
			if (last) sudden(el);
		}
		if (view.phase !== last?.phase && view.you !== undefined)
			remember("game", { table: session.table, at: Date.now() });
		const events = chat.hear(view, all);
		screen.update(view, events);
		announce(narrate(last, view, events));
		cue(last, view, events);
		countResult(view);
		last = view;
	}

	/** @param {string} why @param {string} detail */
	function over(why, detail) {
		hangUp();
		if (recall("game", { table: "" }).table === session.table && !/^(too_|offline)/.test(why))
			remember("game", {});
		if (why === "bad_rule" && entry.type === "create" && entry.rules) {
			// Remembered rules that this server does not take must not block every new game.
			remember(entry.bots ? "soloRules" : "rules", null);
			app.enter({ ...entry, rules: undefined });
			toast(detail);
		} else if (why === "left" || why === "offline") app.home();
		else if (why === "no_seat") app.show(nameScreen(app, session.table));
		else sudden(app.show(ending(app, why, detail, session.table)));
	}
}
