// Runs one table: its session, and the lobby or the table that shows it.

import { openReclaim } from "../dialogs/index.js";
import { keepScreenOn } from "../lib/awake.js";
import { closeDialogs, redrawDialogs } from "../lib/dialog.js";
import { lazy } from "../lib/lazy.js";
import { may, offered } from "../lib/may.js";
import { announce, forgetAnnouncements, toast } from "../lib/notices.js";
import { change, myName } from "../lib/player.js";
import { tab } from "../lib/storage.js";
import { sudden } from "../lib/taps.js";
import { errorText, maybe, siteName, t } from "../lib/words.js";
import { keepTogether, Party } from "../net/party.js";
import { codeScreen, endingScreen, nameScreen } from "../screens/entry.js";
import { tableScreen } from "../screens/table.js";
import { chatPanel } from "./chat.js";
import { cue, cueClock } from "./cues.js";
import { meanwhile } from "./meanwhile.js";
import { narrate } from "./narration.js";
import { offerAnyNewLink } from "./new-link.js";
import { news } from "./news.js";
import { onward } from "./onward.js";
import { passing } from "./passing.js";
import { syncPreferences } from "./preferences.js";
import { speak } from "./speech.js";

/** @type {typeof import("../screens/lobby.js") | undefined} A game against bots begins without it. */
let lobby;

/** Its imports are named too, or they would take a round trip of their own. */
async function fetchLobby() {
	[lobby] = await Promise.all([
		import("../screens/lobby.js"),
		import("../dialogs/invite.js"),
		import("../dialogs/rules.js"),
		import("../dialogs/players.js"), // so that it opens without a connection too
	]);
}

/**
 * @param {App} app @param {Entry} entry @param {AbortSignal} movedOn
 * @param {(club: string) => void} belongsTo is told of the table's club @param {string} [typed]
 * @param {number} [slot] which of the device's players comes in first
 */
export function runTable(app, entry, movedOn, belongsTo, typed, slot) {
	// The server keeps no place for someone who only watches, so their tab remembers.
	if (entry.type === "join" && entry.resume && entry.table === tab.recall("watching", ""))
		entry = { type: "join", table: entry.table, name: myName(), watch: true };
	const invited = !!typed || location.search.includes("table=");
	const disconnected = new AbortController();
	const ended = disconnected.signal;
	/** @type {View | undefined} */
	let last;
	/** @type {{part: Part, inLobby: boolean, whose: string, gone: AbortController} | undefined} */
	let screen;
	let podiumLeft = "";
	/** @type {GameEvent[]} */
	let lastEvents = [];
	const device = passing(
		() => session,
		() => session.view && show(session.view, []),
		ended,
	);
	/** @type {Session} */
	const session = new Party(entry, { view: show, over, joined, heard: device.follow }, slot);
	const preferences = syncPreferences(session, ended);
	const absence = meanwhile(session, ended);
	const shared = {
		app,
		session,
		chat: chatPanel(session),
		leavePodium,
		passing: device,
	};
	const awaitLobby = lazy(fetchLobby, () => ended.aborted || (session.view && show(session.view, [])));
	// While the socket opens. A failure is met again, and told, when the lobby is needed.
	if (!(entry.type === "create" && entry.bots)) fetchLobby().catch(() => {});
	// Frames stop in a hidden tab, which is just where the low clock needs to be heard.
	const clock = setInterval(() => last && cueClock(last, session.now()), 250);
	movedOn.addEventListener("abort", walkAway, { signal: ended });
	keepScreenOn(ended);

	function joined() {
		preferences.sendAll();
		absence.tell();
		// A game that waits for its one player has nobody to send a link to.
		if (may(session.view, "invite") && !offered(session.view, "hold"))
			offerAnyNewLink(session, "invite.link");
	}

	/** A place that nobody would come back to is given up. */
	function walkAway() {
		const finished = offered(last, "leave");
		stopShowing();
		// By then the address tells going elsewhere from drawing this table again in a new language.
		queueMicrotask(() => {
			if (finished && !location.search.includes(session.table)) session.send({ type: "leave" }, true);
			session.close();
		});
	}

	function stopShowing() {
		disconnected.abort();
		screen?.gone.abort();
		clearInterval(clock);
		document.title = siteName();
	}

	function leavePodium() {
		podiumLeft = last?.result?.id ?? "";
		if (may(last, "ready")) session.send({ type: "ready" });
		if (last) show(last, []);
	}

	/** A podium stays until its viewer leaves it, though the table has gone back to its lobby. @param {View} view */
	function screenFor(view) {
		const { phase, result } = view;
		if (result && offered(view, "skip_podium")) podiumLeft = result.id;
		const onPodium = result && result.id !== podiumLeft && (screen ? !screen.inLobby : phase !== "lobby");
		const inLobby = (phase === "lobby" || (phase === "match_over" && may(view, "invite"))) && !onPodium;
		// Each hand gets a screen of its own, so that nothing of the last player's can be left on it.
		const whose = inLobby ? "" : `${session.holder.slot} ${session.covered}`;
		if (screen?.inLobby === inLobby && screen.whose === whose) return screen.part;
		if (screen?.whose && whose) {
			forgetAnnouncements();
			last = last && { ...view, turn: undefined, step: -1, call_by: undefined, can: undefined };
		}
		const draw = inLobby ? lobby?.lobbyScreen : tableScreen;
		if (!draw) return;
		screen?.gone.abort();
		closeDialogs(".rules, .menu.of-table");
		const gone = new AbortController();
		const part = draw({ ...shared, ended: gone.signal, earlier: lastEvents });
		const el = app.show({ ...part, tick: () => part.tick?.(session.now()) });
		if (screen) sudden(el);
		screen = { part, inLobby, whose, gone };
		return part;
	}

	/** The old table is not left, because it keeps its link alive. @param {View} view @param {string} club */
	function followSplit({ seats, you, queued, guests, me = "" }, club) {
		last = undefined;
		tab.remember("watching", "");
		const name = (seats[you ?? -1] ?? guests?.[me])?.name ?? myName();
		if (you === undefined && !queued) location.replace(`?club=${club}&screen`);
		else app.enter({ type: "join_club", club, name, as_saved: ["face"], unless_away: true });
	}

	/** @param {View} view @param {GameEvent[]} events */
	function show(view, events) {
		if (view.new_club && view.new_club !== last?.new_club) keepTogether(view.new_club, session.slots);
		if (view.split && view.new_club) return followSplit(view, view.new_club);
		if (view.club) belongsTo(view.club);
		if (!last) app.goTo(`?table=${session.table}`);
		absence.see();
		const part = screenFor(view);
		if (!part) return void awaitLobby();
		const watching = view.you === undefined && !view.queued && !app.inClub ? session.table : "";
		if (watching !== tab.recall("watching", "")) tab.remember("watching", watching);
		shared.chat.update(view);
		part.update(
			screen?.inLobby ? { ...view, phase: "lobby", deadline: view.open ? view.deadline : undefined } : view,
			events,
		);
		redrawDialogs();
		announce(narrate(last, view, events));
		const told = last && news(last, view);
		speak(last, view, events, session.slots);
		if (told) toast(told);
		cue(last, view, events);
		preferences.update();
		last = view;
		if (events.length) lastEvents = events;
	}

	/** @param {string} why @param {string} detail */
	function over(why, detail) {
		if (movedOn.aborted) return; // an erased player has been sent home already
		const podiumStays = why === "closed" && last && onward(last).outlastsTable;
		stopShowing();
		// A review needs no table, so it stays open when the table closes behind it.
		if (!podiumStays) closeDialogs(why === "closed" ? ".sheet > :not(.review)" : "*");
		tab.remember("watching", "");
		if (podiumStays) return; // its buttons lead to a new table
		if (app.inClub) {
			app.home();
			if (!["left", "closed"].includes(why)) toast(maybe(`ending.${why}`) ?? errorText(why, detail));
		} else if (why === "bad_rule" && entry.type === "create" && entry.rules) {
			// Remembered rules that this server does not take must not block every new game.
			change(entry.bots ? "soloRules" : "rules", undefined);
			app.enter({ ...entry, rules: undefined });
			toast(errorText(why, detail));
		} else if (why === "bad_day" && entry.type === "create" && entry.day) {
			app.enter({ ...entry, day: undefined }); // the device's date is wrong, so the server's will do
		} else if (why === "left" || why === "offline") {
			app.home();
			if (why === "offline") toast(t("net.notLeft"));
		} else if (why === "name_away" && entry.type === "join") openReclaim(app, entry, movedOn);
		else if (why === "no_seat" && invited) {
			app.goTo(`?table=${session.table}`);
			app.show(nameScreen(app, session.table));
		} else if (typed && !last) app.show(codeScreen(app, typed, errorText(why, detail)));
		else sudden(app.show(endingScreen(app, why === "no_seat" ? "lost_seat" : why, detail, session.table)));
	}

	return session;
}
