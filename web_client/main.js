// Which screen is showing, and how the address leads to it.
import { openPrivacy } from "./dialogs/index.js";
import { confirmPage, unconfirmed } from "./lib/cached-page.js";
import { closeDialogs, explain } from "./lib/dialog.js";
import { prepareForOffline } from "./lib/install.js";
import { listenForKeys } from "./lib/keys.js";
import { followLanguage, languageSettled } from "./lib/language.js";
import { lazy } from "./lib/lazy.js";
import { followLooks } from "./lib/looks.js";
import { placeNotices } from "./lib/notices.js";
import { followTaps } from "./lib/notifications.js";
import { tab } from "./lib/storage.js";
import { ignoreDoubleTaps } from "./lib/taps.js";
import { siteName, t } from "./lib/words.js";
import { keepPlayerSaved, refreshPlayer, restorePlayer } from "./net/player-sync.js";
import { codeIn, waitScreen } from "./screens/entry.js";
import { homeScreen } from "./screens/home.js";

const TICK_MS = 100;

/** @type {string | undefined} another player, whom the cookie holds and the home page will offer once */
let inCookie;
/** Nothing may make a new token until the cookie has had its say. */
const restored = restorePlayer().then((token) => {
	inCookie = token;
});

/** @type {Part | undefined} */
let screen;
/** It ends when the user goes elsewhere, and with it whatever was still on its way. */
let visit = new AbortController();

function moveOn() {
	visit.abort();
	visit = new AbortController();
	document.title = siteName();
	closeDialogs();
	return visit.signal;
}

/**
 * Go to a screen that may not have been fetched yet.
 * @template M @param {() => Promise<M>} load @param {(module: M, ended: AbortSignal) => unknown} open
 */
function go(load, open) {
	const ended = moveOn();
	app.show(waitScreen(app));
	lazy(load, (module) => restored.then(() => ended.aborted || open(module, ended)))();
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
	goTo(query) {
		// Whoever came by a link gets a home page under it, so that Back does not leave the site.
		if (query && history.state?.aboveHome) return history.replaceState(history.state, "", query);
		history.replaceState({ ...history.state, aboveHome: false }, "", ".");
		if (query) history.pushState({ ...history.state, aboveHome: true }, "", query);
	},
	home() {
		const ended = moveOn();
		tab.remember("claim", undefined);
		app.goTo("");
		app.show(homeScreen(app, ended, restored));
		restored.then(() => {
			if (!inCookie || ended.aborted) return;
			app.claimPlayer({ token: inCookie, inCookie: true });
			inCookie = undefined;
		});
	},
	enter(entry, typed) {
		const inClub = entry.type === "create_club" || entry.type === "join_club";
		go(
			// A club's files are fetched alongside, or they would take a round trip of their own.
			() => Promise.all([import("./screens/game.js"), inClub && import("./club/controller.js")]),
			([{ enter }], ended) => enter(app, entry, ended, typed),
		);
	},
	reclaim: (entry) =>
		go(
			() => import("./screens/reclaim.js"),
			({ askIfItIsThem }, ended) => askIfItIsThem(app, entry, ended, true),
		),
	claimPlayer: (secret, typed) =>
		go(
			() => import("./screens/claim-player.js"),
			({ claimPlayer }, ended) => {
				// A link's secret must leave the history, but a reload needs it while this code loads.
				if (location.hash) app.goTo("");
				return claimPlayer(app, secret, ended, typed);
			},
		),
};

function route() {
	const query = new URLSearchParams(location.search);
	const fragment = new URLSearchParams(location.hash.slice(1));
	const [replay, table, club] = ["replay", "table", "club"].map((name) => query.get(name));
	const [player, move] = [fragment.get("player"), fragment.get("move")];
	const claim = tab.recall("claim", { token: "" });
	if (location.pathname.endsWith("/operator"))
		go(
			() => import("./operator/sign-in.js"),
			({ openOperator }) => openOperator(app),
		);
	else if (player || move)
		app.claimPlayer(player ? { token: player.slice(0, 32) } : { code: codeIn(`${move}`).slice(0, 15) });
	else if (replay)
		go(
			() => import("./screens/replay.js"),
			({ openReplay }, ended) => openReplay(app, codeIn(replay).slice(0, 24), ended),
		);
	else if (query.has("replay"))
		go(
			() => import("./screens/replay-file.js"),
			({ chooseReplay }, ended) => chooseReplay(app, ended),
		);
	else if (table) app.enter({ type: "join", table: codeIn(table).slice(0, 10), resume: true });
	else if (query.has("privacy")) {
		app.home();
		openPrivacy();
	} else if (club) app.enter({ type: "join_club", club: codeIn(club).slice(0, 16), resume: true });
	else if (claim.token) app.claimPlayer(claim);
	else app.home();
}

let begun = false;

/** A new language draws the screen again from the address, as a reload would, but at once. */
function draw() {
	route();
	prepareForOffline().catch(() => {});
	if (begun) return;
	begun = true;
	addEventListener("popstate", route);
	followTaps((query) => {
		app.goTo(query);
		route();
	});
	addEventListener("placeMoved", () => explain(t("ending.moved"), t("ending.moved.text")));
	listenForKeys(() => screen?.keys);
	setInterval(() => document.hidden || screen?.tick?.(performance.now()), TICK_MS);
	if (location.search) refreshPlayer().catch(() => {}); // the home page asks for itself
}

/**
 * A link that was being opened still opens, for whoever is here now.
 * @param {import("./net/api.js").DeadToken} why @param {boolean} inside a table or club
 */
async function explainFreshStart(why, inside) {
	if (inside) app.goTo("");
	await languageSettled();
	route();
	explain(t(`ending.${why}`), t(`ending.${why}.text`));
}

followLooks();
ignoreDoubleTaps();
placeNotices();
// A link's secret leaves the address as it is read, so a later reload would lose it.
if (unconfirmed && location.hash) confirmPage();
else followLanguage(draw);
keepPlayerSaved(explainFreshStart);
