// Which screen is showing, and the session behind it.
import { closeDialogs } from "./dialogs.js";
import { announce, placeNotices } from "./notices.js";
import { ending, homeScreen, nameScreen, waitScreen } from "./screens/door.js";
import { lobbyScreen } from "./screens/lobby.js";
import { tableScreen } from "./screens/table.js";
import { Session } from "./session.js";
import { narrate } from "./table/narration.js";

/** @type {Session | undefined} */
let session;
/** @type {Part | undefined} */
let screen;

/** @param {HTMLElement} el */
function show(el) {
	document.querySelector("main")?.remove();
	document.body.prepend(el);
	el.tabIndex = -1;
	/** @type {HTMLElement} */ (el.querySelector("[autofocus]") ?? el).focus({ preventScroll: true });
	scrollTo(0, 0);
}

/** @param {string} table */
function goTo(table) {
	const url = new URL(table ? `?table=${encodeURIComponent(table)}` : ".", location.href);
	if (url.href === location.href) return;
	if (location.search) history.replaceState(history.state, "", url);
	else history.pushState(history.state, "", url);
}

function hangUp() {
	session?.close();
	session = screen = undefined;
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
			view(view, events) {
				if (!last) goTo(stay.table);
				const inLobby = view.phase === "lobby";
				if (!screen || inLobby !== (last?.phase === "lobby")) {
					screen = inLobby ? lobbyScreen(stay) : tableScreen(stay);
					show(screen.el);
				}
				screen.update(view, events);
				announce(narrate(last, view, events));
				last = view;
			},
			over(why, detail) {
				hangUp();
				if (why === "left") doors.home();
				else if (why === "no_seat") show(nameScreen(doors, stay.table));
				else show(ending(doors, why, detail, stay.table));
			},
		});
		session = stay;
	},
};

function route() {
	const table = new URLSearchParams(location.search).get("table");
	if (table) doors.enter({ type: "join", table, resume: true });
	else doors.home();
}

function tick() {
	if (session) screen?.tick?.(session.now());
	requestAnimationFrame(tick);
}

addEventListener("popstate", route);
placeNotices();
route();
tick();
