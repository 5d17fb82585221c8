// Runs one club: its session, and the room that shows it.
import { openReclaim } from "../dialogs/index.js";
import { keepScreenOn } from "../lib/awake.js";
import { closeDialogs, redrawDialogs } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { toast } from "../lib/notices.js";
import { myName, onChange } from "../lib/player.js";
import { sudden } from "../lib/taps.js";
import { errorText, maybe, t } from "../lib/words.js";
import { Party } from "../net/party.js";
import { clubEntryScreen, codeScreen, plainScreen } from "../screens/entry.js";
import { offerAnyNewLink } from "../table/new-link.js";
import { sound } from "../table/sound.js";
import { vouchStrip } from "../table/vouch.js";
import { clubRoom } from "./room.js";

const LAST_PODIUM_MS = 6000; // after the final, when no next match is waiting

/** @param {App} app @param {Entry} entry @param {AbortSignal} movedOn @param {Tables} tables @param {string} [typed] */
export function runClub(app, entry, movedOn, tables, typed) {
	const disconnected = new AbortController();
	const invited = !!typed || location.search.includes("club=");
	/** @type {ClubView | undefined} */
	let club;
	/** @type {ClubPart | undefined} */
	let room;
	/** @type {string | undefined} the last table that one of this device's members was given */
	let lastTable;
	const session = new Party(entry, {
		view: (view) => show(/** @type {any} */ (view)),
		joined: () => offerAnyNewLink(session, "club.link"),
		heard: followSeats,
		over,
	});
	// The room's own strip is out of sight at a table, but it still announces the question.
	const vouch = vouchStrip(session, "vouch", { el: tables.notice, silent: true });
	tables.finisher = (table) =>
		may(club, "finish") && club?.tables[table]?.round
			? () => session.send({ type: "finish", table })
			: undefined;
	movedOn.addEventListener("abort", disconnect);
	onChange(() => club && room?.update(club), disconnected.signal);
	keepScreenOn(disconnected.signal); // only connected members are seated

	function disconnect() {
		disconnected.abort();
		tables.leave();
		session.close();
		closeDialogs();
	}

	/** Says whether there is a room to show yet. */
	function showRoom(unasked = true) {
		if (!room || !club) return false;
		const el = app.show({ ...room, update() {} });
		if (unasked) sudden(el);
		room.update(club);
		return true;
	}

	/** This device's members, each with the code of their table. */
	const ours = () =>
		session.sessions.flatMap(({ slot, view }) => {
			const own = /** @type {ClubView | undefined} */ (/** @type {unknown} */ (view));
			const { name, table } = own?.members[own.you ?? ""] ?? {};
			return own && name ? { slot, name, table, own } : [];
		});

	/** @param {string} table */
	function goToTable(table) {
		const seated = ours().filter((one) => one.table === table);
		const { name = myName(), slot = session.holder.slot } = seated[0] ?? ours()[0] ?? {};
		const entry = /** @type {Wire.Join} */ ({ type: "join", table, name, as_saved: ["face"], watch: true });
		tables.show(entry, [slot, ...seated.map((one) => one.slot)]);
	}

	/** Each seating takes the device to its players' table, and those who share it sit where one of them has. */
	function followSeats() {
		if (!club) return;
		const table = ours().find((one) => one.table)?.table;
		const isNew = !!table && table !== lastTable;
		lastTable = table;
		if (isNew && table !== tables.showing()) {
			sound("turn");
			goToTable(table);
		} else if (table && table === tables.showing())
			tables.bring(ours().flatMap((one) => (one.table === table ? one.slot : [])));
		const opened = table && ours().find((one) => one.table === table)?.own.tables[table];
		if (isNew && opened && !opened.round)
			for (const { slot } of ours().filter((one) => !one.table))
				session.sessions.find((one) => one.slot === slot)?.send({ type: "take_seat", table });
	}

	/** A timed tournament's pause is shared between the podium and the standings. @param {ClubView} before @param {ClubView} view */
	function leavePodiumSoon(before, view) {
		const code = tables.showing();
		if (!code || !before.tournament?.ends_at || !before.tables[code] || view.tables[code]) return;
		const ms = view.tournament ? view.tournament.podium_ms : LAST_PODIUM_MS;
		setTimeout(() => tables.showing() === code && tables.backToClub(), ms);
	}

	/** @param {ClubView} view */
	function show(view) {
		const before = club;
		club = view;
		if (before) leavePodiumSoon(before, view);
		if (view.code !== before?.code) app.goTo(`?club=${view.code}`);
		session.moveTo(view.code);
		room ??= clubRoom(app, session, goToTable);
		if (before || tables.showing()) room.update(view);
		else showRoom(false);
		vouch.update(view);
		redrawDialogs();
		followSeats();
	}

	/** @param {string} why @param {string} detail */
	function over(why, detail) {
		if (movedOn.aborted) return; // an erased player has been sent home already
		if (!club && tables.showing()) {
			disconnected.abort();
			return tables.goOnAlone();
		}
		disconnect();
		const badWords = why === "bad_name" || why === "bad_title";
		if (badWords) toast(t(why === "bad_name" ? "error.otherName" : "error.bad_title"));
		if (why === "left" || why === "offline") app.home();
		else if (why === "name_away" && entry.type === "join_club") openReclaim(app, entry, movedOn);
		else if ((why === "not_member" && !club && invited) || badWords)
			app.show(clubEntryScreen(app, session.table, "title" in entry ? entry.title : ""));
		else if (typed && !club) app.show(codeScreen(app, typed, errorText(why, detail)));
		else {
			const text = maybe(`clubEnding.${why}`) ?? errorText(why, detail);
			app.show(
				plainScreen(
					club ? `\u2068${club.title}\u2069` : t("ending.other"),
					h("p", "quiet", text),
					button(t("home"), app.home, "main"),
				),
			);
		}
	}

	return { showRoom };
}
