// Runs one club. Its socket stays open while the member is at one of its tables, so that each
// seating can take them to the next.
import { openReclaim } from "../dialogs/index.js";
import { keepScreenOn } from "../lib/awake.js";
import { closeDialogs } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { myName } from "../lib/player.js";
import { sudden } from "../lib/taps.js";
import { errorText, maybe, t } from "../lib/words.js";
import { Session } from "../net/session.js";
import { clubEntryScreen, codeScreen, plainScreen } from "../screens/entry.js";
import { enter as enterTable } from "../screens/game.js";
import { offerAnyNewLink } from "../table/new-link.js";
import { sound } from "../table/sound.js";
import { vouchStrip } from "../table/vouch.js";
import { clubRoom } from "./room.js";
import { sharedScreen } from "./shared-screen.js";

const PODIUM_MS = 6000;

/** @param {App} app @param {Entry} entry @param {AbortSignal} movedOn @param {string} [typed] */
export function enter(app, entry, movedOn, typed) {
	const disconnected = new AbortController();
	const watching = entry.type === "join_club" && entry.watch;
	const invited = !!typed || location.search.includes("club=");
	/** @type {ClubView | undefined} */
	let club;
	/** @type {ClubPart | undefined} */
	let room;
	/** @type {{code: string, left: AbortController} | undefined} */
	let atTable;
	/** @type {string | undefined} */
	let myTable;
	const session = new Session(entry, {
		view: (view) => show(/** @type {any} */ (view)),
		joined: () => watching || offerAnyNewLink(session),
		over,
	});
	const vouch = vouchStrip(session); // the room's own is out of sight at a table
	movedOn.addEventListener("abort", disconnect);
	if (!watching) keepScreenOn(disconnected.signal); // only connected members are seated

	function disconnect() {
		disconnected.abort();
		atTable?.left.abort();
		session.close();
		closeDialogs();
	}

	/** @param {ClubPart} part */
	function showRoom(part) {
		return app.show({ ...part, update() {} });
	}

	function backToRoom() {
		atTable?.left.abort();
		atTable = undefined;
		if (!room || !club) return;
		sudden(showRoom(room));
		room.update(club);
	}

	/** @param {string} code */
	function goToTable(code) {
		atTable?.left.abort();
		closeDialogs();
		atTable = { code, left: new AbortController() };
		/** @type {App} */
		const within = { ...app, inClub: true, clubNotice: vouch.el, home: backToRoom, goTo() {} };
		enterTable(
			within,
			{ type: "join", table: code, name: club?.members[club.you ?? ""]?.name ?? myName(), watch: true },
			atTable.left.signal,
		);
	}

	/** A timed tournament's pause is shared between the podium and the standings. @param {ClubView} view */
	function leavePodiumSoon({ tables, tournament }) {
		const at = atTable;
		if (!at || !club?.tournament?.ends_at || !club.tables[at.code] || tables[at.code]) return;
		const pause = (tournament?.next_at ?? Infinity) - session.now();
		const timer = setTimeout(backToRoom, Math.min(PODIUM_MS, pause / 3));
		at.left.signal.addEventListener("abort", () => clearTimeout(timer));
	}

	/** @param {ClubView} view */
	function show(view) {
		leavePodiumSoon(view);
		if (view.code !== club?.code) app.goTo(`?club=${view.code}${watching ? "&screen" : ""}`);
		session.link = session.link.replace(session.table, view.code);
		session.table = view.code;
		club = view;
		if (!room) {
			room = watching ? sharedScreen(session, disconnected.signal) : clubRoom(app, session, goToTable);
			showRoom(room);
		}
		room.update(view);
		vouch.update(view);
		const mine = view.members[view.you ?? ""]?.table;
		if (mine && mine !== myTable && mine !== atTable?.code) {
			sound("turn");
			goToTable(mine);
		}
		myTable = mine;
	}

	/** @param {string} why @param {string} detail */
	function over(why, detail) {
		if (movedOn.aborted) return; // an erased player has been sent home already
		disconnect();
		if (why === "bad_name") toast(t("error.otherName"));
		if (why === "left" || why === "offline") app.home();
		else if (why === "name_away" && entry.type === "join_club") openReclaim(app, entry, movedOn);
		else if ((why === "not_member" && !club && invited) || why === "bad_name")
			app.show(clubEntryScreen(app, session.table));
		else if (typed && !club) app.show(codeScreen(app, typed, errorText(why, detail)));
		else {
			const text =
				maybe(`clubEnding.${watching && why === "removed" ? "no_club" : why}`) ?? errorText(why, detail);
			app.show(
				plainScreen(
					club ? `\u2068${club.title}\u2069` : t("ending.other"),
					h("p", "quiet", text),
					button(t("home"), app.home, "main"),
				),
			);
		}
	}
}
