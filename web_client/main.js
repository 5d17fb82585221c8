// Which screen is showing, and how the address leads to it.
import { closeDialogs } from "./lib/dialog.js";
import { listenForKeys } from "./lib/keys.js";
import { later } from "./lib/later.js";
import { placeNotices } from "./lib/notices.js";
import { ignoreDoubleTaps } from "./lib/taps.js";
import { t } from "./lib/words.js";
import { waitScreen } from "./screens/door.js";
import { entryFor, homeScreen } from "./screens/home.js";

/** @type {Part | undefined} */
let screen;
/** It ends when the user goes elsewhere, and with it whatever was still on its way. */
let visit = new AbortController();

function moveOn() {
	visit.abort();
	visit = new AbortController();
	document.title = t("title");
	closeDialogs();
	return visit.signal;
}

/** @type {App} */
const app = {
	show(next) {
		screen = next instanceof HTMLElement ? undefined : next;
		const el = next instanceof HTMLElement ? next : next.el;
		document.querySelector("main")?.remove();
		document.body.prepend(el);
		el.tabIndex = -1;
		/** @type {HTMLElement} */ (el.querySelector("[autofocus]") ?? el).focus({ preventScroll: true });
		scrollTo(0, 0);
		return el;
	},
	goTo(table) {
		const url = new URL(table ? `?table=${table}` : ".", location.href);
		if (url.href === location.href) return;
		if (location.search) history.replaceState(history.state, "", url);
		else history.pushState(history.state, "", url);
	},
	home() {
		moveOn();
		app.goTo("");
		app.show(homeScreen(app));
	},
	enter(entry) {
		const ended = moveOn();
		app.show(waitScreen(app));
		later(
			() => import("./screens/game.js"),
			({ play }) => ended.aborted || play(app, entry, ended),
		)();
	},
};

/** @param {string} id */
function openReplay(id) {
	const ended = moveOn();
	later(
		() => import("./screens/replay.js"),
		async ({ replayScreen }) => {
			const next = await replayScreen(app, id);
			if (!ended.aborted) app.show(next);
		},
	)();
}

function route() {
	const query = new URLSearchParams(location.search);
	const replay = query.get("replay");
	if (replay) openReplay(replay);
	else if (query.get("table")) app.enter(entryFor(location.search + location.hash));
	else app.home();
}

function tick() {
	screen?.tick?.(performance.now());
	requestAnimationFrame(tick);
}

addEventListener("popstate", route);
ignoreDoubleTaps();
listenForKeys(() => screen?.keys);
placeNotices();
route();
tick();
