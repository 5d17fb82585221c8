// The club's room: who is here, what to do next, the tables in play and the standings.

import { invitation } from "../dialogs/invite.js";
import { iconButton } from "../lib/art.js";
import { ask, closeDialogs, dialog, liveDialog } from "../lib/dialog.js";
import { button, h, patch, toggle, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { may } from "../lib/may.js";
import { keyed } from "../lib/patch.js";
import { clockTime, t } from "../lib/words.js";
import { withoutThem } from "../table/absent.js";
import { chatPanel } from "../table/chat.js";
import { vouchStrip } from "../table/vouch.js";
import { championDialog } from "./champion.js";
import { management } from "./manage.js";
import { nextGamePanel } from "./next-game.js";
import { nudgeButton } from "./nudge.js";
import { records } from "./standings.js";
import { tournamentClock } from "./tournament.js";

/** Is this member away, but not for so long that a seating leaves them out? @param {Wire.MemberView} who @param {number} now */
const stillSeated = (who, now) => (who.seated_until ?? 0) > now;

/** @param {ClubView} club @param {number} [now] with it, those who have only just dropped out are listed too */
export function peopleHere({ members, host }, now = 0) {
	const here = Object.entries(members).filter(([, who]) => who.here || (now && stillSeated(who, now)));
	const crowd = h(
		"ul",
		"crowd",
		...here.map(([id, who]) => {
			const mark = !who.here
				? `${t("seat.away")} ${clockTime((who.seated_until ?? 0) - now)}`
				: who.table
					? t("club.playing")
					: who.sitting_out
						? t("club.sittingOut")
						: id === host
							? t("seat.host")
							: who.cohost && t("role.cohost");
			return h(
				"li",
				{ key: id },
				portrait(who),
				typed(who.name, "name"),
				who.program && h("small", "quiet", t("seat.bot")),
				mark && h("small", "quiet", mark),
			);
		}),
	);
	return [h("h2", {}, t("club.here", { count: here.filter(([, who]) => who.here).length })), crowd];
}

/** @param {Wire.TableView} table */
export const tableName = ({ number, final }) => (final ? t("club.final") : t("club.table", { number }));

const ADDRESS_CHANGES = /\.trycloudflare\.com\//; // a quick tunnel has a new one on every run

/** @param {App} app @param {Session} session @param {(code: string) => void} goToTable @returns {ClubPart & {tick(): void}} */
export function clubRoom(app, session, goToTable) {
	const title = h("h1");
	const [next, people, tables] = ["next", "here", "tables"].map((kind) => h("section", `panel ${kind}`));
	const chat = chatPanel(session, "clubDraft");
	const manage = management(app, session, () => invite());
	const vouch = vouchStrip(session, "notice");
	const standings = records(session, () => /** @type {ClubView} */ (latest));
	const nextGame = nextGamePanel(session);
	const clock = tournamentClock(session);
	const showChampion = championDialog();
	const bar = h(
		"div",
		"bar",
		iconButton("back", t("home"), app.home),
		title,
		chat.button,
		iconButton("menu", t("club.manage"), manage.open),
	);
	const el = h(
		"main",
		"club",
		bar,
		vouch.el,
		clock.el,
		h("div", "columns", h("div", "stack", next, tables, nextGame.el, people), standings.el),
	);
	const invite = () =>
		liveDialog(t("invite.title"), () => [
			h("p", {}, t(ADDRESS_CHANGES.test(session.link) ? "club.inviteTonight" : "club.inviteText")),
			invitation(t("club.link"), session.link, session.table),
		]);
	let bots = false;
	let drawnAt = 0; // in seconds, for the countdowns of those who are away
	/** @type {ClubView | undefined} */
	let latest;

	/** @param {ClubView} club @param {number} free */
	function whatNext(club, free) {
		const { members, you = "", tournament, host } = club;
		const { table, sitting_out = false } = members[you];
		const final = tournament && tournament.seated >= tournament.seatings;
		const hostHere = Object.entries(members).some(([id, who]) => who.here && (id === host || who.cohost));
		const byItself = !!tournament?.ends_at;
		const seats = may(club, "seat_all") && !byItself;
		const matches = Object.values(club.tables).some(({ round }) => round);
		const others = Object.entries(members).filter(([id]) => id !== you);
		const alone = others.length > 0 && !others.some(([, who]) => who.here);
		// With nobody to be seated with, there is nothing to sit out.
		const nudge = alone && !sitting_out && !tournament && may(club, "nudge") && nudgeButton(session);
		const absent = others
			.filter(([, who]) => stillSeated(who, session.now()) && !who.table && !who.sitting_out)
			.filter(([id]) => !final || tournament.finalists?.includes(id))
			.map(([, who]) => who.name);
		const openTable = () => session.send({ type: "open_table" });
		if (!others.length && !table && !tournament && !sitting_out)
			return [
				keyed("invite", button(t("invite.title"), invite, "main big")),
				may(club, "open_table") && keyed("open", button(t("club.openTable"), openTable, "bare")),
			];
		function status() {
			if (final && Object.values(club.tables).some((one) => one.final)) return t("club.finalOn");
			// Whoever runs the seatings has no host to wait for, even while none can happen.
			if (may(club, "set_tournament") && !byItself)
				return tournament && matches && !seats ? t("error.still_playing") : t("club.free", { count: free });
			if (sitting_out) return t("club.youSitOut");
			if (final)
				return t(
					matches
						? "tournament.finalNext"
						: tournament.finalists?.includes(you)
							? "club.inFinal"
							: "club.notInFinal",
				);
			return t(byItself ? "club.seatedSoon" : hostHere ? "club.waitForHost" : "club.hostAway");
		}
		return [
			table && button(t("club.myTable"), () => goToTable(table), "main big"),
			seats &&
				button(
					t(final ? "club.seatFinal" : "club.seatAll"),
					() => session.send({ type: "seat_all", fill: bots }),
					free > 1 && !table ? "main big" : "big",
				),
			!table && h("p", "quiet", status()),
			seats &&
				withoutThem(absent, () => session.send({ type: "seat_all", fill: bots, without_absent: true })),
			seats && !final && toggle(t("lobby.fill"), bots, (on) => (bots = on)),
			nudge,
			!nudge &&
				may(club, "sit_out") &&
				toggle(t("club.sitOut"), sitting_out, (on) => session.send({ type: "sit_out", on })),
			h(
				"div",
				"menu",
				button(t("invite.title"), invite),
				may(club, "open_table") &&
					!byItself &&
					button(t("club.openTable"), openTable, hostHere ? "" : "main"),
			),
		];
	}

	/** @param {ClubView} club @param {string} code @param {Wire.TableView} table */
	function tableRow(club, code, table) {
		const { members, you = "" } = club;
		const sitters = table.sitters.map((one) =>
			h(
				"li",
				{ key: one.member ?? one.name },
				portrait({ ...one, face: members[one.member ?? ""]?.face }),
				typed(one.name, "name"),
				h("small", "quiet", t("seat.points", { count: one.score })),
			),
		);
		const mine = members[you].table;
		return h(
			"div",
			{ key: code, class: "club-table", role: "group", "aria-label": tableName(table) },
			h(
				"div",
				"heading",
				h(
					"h2",
					{},
					tableName(table),
					h("small", "quiet", table.round ? t("club.round", { round: table.round }) : t("club.notStarted")),
				),
				table.has_room &&
					may(club, "take_seat") &&
					button(t("club.takeSeat"), () => session.send({ type: "take_seat", table: code }), "main"),
				mine !== code && button(t("club.watch"), () => goToTable(code)),
			),
			h("ul", "crowd", ...sitters),
		);
	}

	/** One button for all the tables in play: with several, it asks which. @param {ClubView} club */
	function finishButton(club) {
		const playing = Object.entries(club.tables).filter(([, table]) => table.round);
		/** @param {string} [table] */
		const finish = (table) => () => {
			closeDialogs();
			session.send({ type: "finish", table });
		};
		/** @param {[string, Wire.TableView]} one */
		const askAbout = ([code, table]) => ask("finishTable", finish(code), { table: tableName(table) });
		const choose = () =>
			dialog(
				t("ask.finishTable.yes"),
				h("div", "menu", ...playing.map((one) => button(tableName(one[1]), () => askAbout(one)))),
				button(t("ask.finishAll.yes"), () => ask("finishAll", finish())),
			);
		return (
			may(club, "finish") &&
			playing.length > 0 &&
			button(t("ask.finishTable.yes"), () => (playing.length > 1 ? choose() : askAbout(playing[0])), "bare")
		);
	}

	/** @param {ClubView} club */
	function drawPeople(club) {
		const free = Object.values(club.members).filter((who) => who.here && !who.table && !who.sitting_out);
		drawnAt = Math.floor(session.now() / 1000);
		patch(next, ...whatNext(club, free.length));
		patch(people, ...peopleHere(club, session.now()));
	}

	return {
		el,
		tick() {
			if (!latest) return;
			clock.show(latest);
			standings.tick();
			const second = Math.floor(session.now() / 1000);
			if (second !== drawnAt && Object.values(latest.members).some((who) => stillSeated(who, drawnAt * 1000)))
				drawPeople(latest);
		},
		update(club) {
			latest = club;
			const { members, you = "", tournament } = club;
			// Chat keeps out of a match, and the server counts it as unread until the match is over.
			if (el.isConnected || !members[you]?.table) chat.update(/** @type {any} */ (club));
			vouch.update(club);
			manage.update(club);
			if (!el.isConnected) return; // it is drawn when the member comes back from their table
			clock.show(club);
			patch(title, typed(club.title));
			drawPeople(club);
			tables.hidden = !Object.keys(club.tables).length;
			patch(
				tables,
				...Object.entries(club.tables).map(([code, table]) => tableRow(club, code, table)),
				finishButton(club),
			);
			// Between a timed tournament's matches, its standings come before the crowd on a phone.
			el.classList.toggle("contested", !!tournament?.ends_at && tables.hidden);
			nextGame.update(club);
			standings.update();
			showChampion(club);
		},
	};
}
