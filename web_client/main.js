// Which screen is showing, and the session behind it.
import { tableTalk } from "./table/chat.js";
import { cue, cueClock } from "./table/cues.js";
import { closeDialogs } from "./lib/dialog.js";
import { listenForKeys } from "./lib/keys.js";
import { announce, placeNotices, toast } from "./lib/notices.js";
import { ending, nameScreen, waitScreen } from "./screens/door.js";
import { entryFor, homeScreen } from "./screens/home.js";
import { lobbyScreen } from "./screens/lobby.js";
import { replayScreen } from "./screens/replay.js";
import { tableScreen } from "./screens/table.js";
import { Session } from "./net/session.js";
import { countResult } from "./dialogs/stats.js";
import { recall, remember } from "./lib/storage.js";
import { narrate } from "./table/narration.js";
import { ignoreDoubleTaps, sudden } from "./lib/taps.js";
import { words } from "./lib/words.js";

/** @type {Session | undefined} */
let session;
/** @type {Part | undefined} */
let screen;

/** @param {HTMLElement | Part} next */
function show(next) {
	screen = next instanceof HTMLElement ? undefined : next;
	const el = next instanceof HTMLElement ? next : next.el;
	document.querySelector("main")?.remove();
	document.body.prepend(el);
	el.tabIndex = -1;
	/** @type {HTMLElement} */ (el.querySelector("[autofocus]") ?? el).focus({ preventScroll: true });
	scrollTo(0, 0);
	return el;
}

/** @param {string} table */
function goTo(table) {
	const url = new URL(table ? `?table=${table}` : ".", location.href);
	if (url.href === location.href) return;
	if (location.search) history.replaceState(history.state, "", url);
	else history.pushState(history.state, "", url);
}

function hangUp() {
	session?.close();
	session = undefined;
	document.title = words.title;
	closeDialogs();
}

/** @type {import("./screens/door.js").Doors} */
const doors = {
	show,
	home() {
		hangUp();
		goTo("");
		show(homeScreen(doors));
	},
	enter(entry) {
		hangUp();
		show(waitScreen(doors));
		/** @type {View | undefined} */
		let last;
		const stay = new Session(entry, {
			view(view, all) {
				const inLobby = view.phase === "lobby";
				if (!last) goTo(stay.table);
				if (!last || inLobby !== (last.phase === "lobby")) {
					closeDialogs(".players, .rules, .menu"); // these were kept up to date by the old screen
					const el = show((inLobby ? lobbyScreen : tableScreen)(stay, chat));
					if (last) sudden(el);
				}
				if (view.phase !== last?.phase && view.you !== undefined)
					remember("game", { table: stay.table, at: Date.now() });
				const events = chat.hear(view, all);
				screen?.update(view, events);
				announce(narrate(last, view, events));
				cue(last, view, events);
				countResult(view);
				last = view;
			},
			over(why, detail) {
				hangUp();
				if (recall("game", { table: "" }).table === stay.table && !/^(too_|offline)/.test(why))
					remember("game", {});
				if (why === "bad_rule" && entry.rules) {
					// Remembered rules that this server does not take must not block every new game.
					remember(entry.bots ? "soloRules" : "rules", null);
					doors.enter({ ...entry, rules: undefined });
					toast(detail);
				} else if (why === "left" || why === "offline") doors.home();
				else if (why === "no_seat") show(nameScreen(doors, stay.table));
				else sudden(show(ending(doors, why, detail, stay.table)));
			},
		});
		const chat = tableTalk(stay);
		session = stay;
	},
};

async function route() {
	const query = new URLSearchParams(location.search);
	const replay = query.get("replay");
	if (replay) {
		hangUp();
		show(await replayScreen(doors, replay));
	} else if (query.get("table")) doors.enter(entryFor(location.search + location.hash));
	else doors.home();
}

function tick() {
	screen?.tick?.(session?.now() ?? performance.now());
	requestAnimationFrame(tick);
}

// Frames stop in a hidden tab, which is just where the low clock needs to be heard.
setInterval(() => session?.view && cueClock(session.view, session.now()), 250);
addEventListener("popstate", route);
ignoreDoubleTaps();
listenForKeys(() => screen?.keys);
placeNotices();
route();
tick();
