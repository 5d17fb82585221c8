// A stay at a table: its session, and the lobby or the table that shows it.
import { playerList } from "../dialogs/players.js";
import { stayAwake } from "../lib/awake.js";
import { closeDialogs } from "../lib/dialog.js";
import { announce, toast } from "../lib/notices.js";
import { change, noteGame } from "../lib/player.js";
import { sudden } from "../lib/taps.js";
import { errorText, maybe, siteName, t } from "../lib/words.js";
import { Session } from "../net/session.js";
import { tableTalk } from "../table/chat.js";
import { cue, cueClock } from "../table/cues.js";
import { narrate } from "../table/narration.js";
import { news } from "../table/news.js";
import { alone, keepInformed } from "../table/wishes.js";
import { codeScreen, ending, nameScreen } from "./door.js";
import { lobbyScreen } from "./lobby.js";
import { tableScreen } from "./table.js";

/**
 * What the lobby and the table share.
 * @typedef {object} Stay
 * @property {App} app
 * @property {Session} session
 * @property {ReturnType<typeof tableTalk>} chat
 * @property {ReturnType<typeof playerList>} players
 * @property {AbortSignal} ended
 * @property {() => void} leavePodium
 */

/** @param {App} app @param {Entry} entry @param {AbortSignal} movedOn @param {string} [typed] */
export function play(app, entry, movedOn, typed) {
	const hungUp = new AbortController();
	const ended = hungUp.signal;
	/** @type {View | undefined} */
	let last;
	/** @type {{part: Part, inLobby: boolean, gone: AbortController} | undefined} */
	let screen;
	let podiumLeft = "";
	const session = new Session(entry, { view: show, over, seated: () => wishes.tellAll() });
	const wishes = keepInformed(session, ended);
	const shared = { app, session, chat: tableTalk(session), players: playerList(session), leavePodium };
	// Frames stop in a hidden tab, which is just where the low clock needs to be heard.
	const clock = setInterval(() => last && cueClock(last, session.now()), 250);
	movedOn.addEventListener("abort", hangUp, { signal: ended });
	stayAwake(ended);

	function hangUp() {
		hungUp.abort();
		screen?.gone.abort();
		session.close();
		clearInterval(clock);
		document.title = siteName();
		closeDialogs();
	}

	function leavePodium() {
		podiumLeft = last?.result?.id ?? "";
		if (last?.may?.includes("ready")) session.send({ type: "ready" });
		else if (last) show(last, []);
	}

	/** A podium stays until its viewer leaves it, though the table has gone back to its lobby. @param {View} view */
	function screenFor(view) {
		const onPodium = screen?.inLobby === false && view.result && view.result.id !== podiumLeft;
		const inLobby = view.phase === "lobby" && !onPodium;
		if (screen?.inLobby === inLobby) return screen.part;
		screen?.gone.abort();
		closeDialogs(".rules, .menu.of-table");
		const gone = new AbortController();
		const part = (inLobby ? lobbyScreen : tableScreen)({ ...shared, ended: gone.signal });
		const el = app.show({ ...part, tick: () => part.tick?.(session.now()) });
		if (screen) sudden(el);
		screen = { part, inLobby, gone };
		return part;
	}

	/** @param {View} view @param {GameEvent[]} events */
	function show(view, events) {
		if (!last) app.goTo(`?table=${session.table}`);
		const part = screenFor(view);
		if (view.you !== undefined && !view.of_club && (view.phase !== last?.phase || last.you === undefined)) {
			const company = Object.values(view.seats).flatMap(({ id, name }) => (id === view.me ? [] : name));
			noteGame(session.table, (alone(view) || view.open) && view.result?.final ? undefined : company);
		}
		shared.chat.update(view);
		shared.players.update(view);
		part.update(view, events);
		announce(narrate(last, view, events));
		const told = last && news(last, view);
		if (told) toast(told);
		cue(last, view, events);
		wishes.update();
		last = view;
	}

	/** @param {string} why @param {string} detail */
	function over(why, detail) {
		hangUp();
		if (!/^(too_|offline|unreadable)/.test(why)) noteGame(session.table);
		if (why === "closed" && last?.open && last.result) return; // its podium stays, with Play again
		if (app.inClub) {
			app.home();
			if (!["left", "closed"].includes(why)) toast(maybe(`ending.${why}`) ?? errorText(why, detail));
		} else if (why === "bad_rule" && entry.type === "create" && entry.rules) {
			// Remembered rules that this server does not take must not block every new game.
			change(entry.bots ? "soloRules" : "rules", undefined);
			app.enter({ ...entry, rules: undefined });
			toast(errorText(why, detail));
		} else if (why === "left" || why === "offline") {
			app.home();
			if (why === "offline") toast(t("net.notLeft"));
		} else if (why === "no_seat") {
			app.goTo(`?table=${session.table}`);
			app.show(nameScreen(app, session.table));
		} else if (typed && !last) app.show(codeScreen(app, typed, errorText(why, detail)));
		else sudden(app.show(ending(app, why, detail, session.table)));
	}
}
