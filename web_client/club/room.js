// The club's room: who is here, what to do next, the tables in play and the standings.
import { invitation } from "../dialogs/invite.js";
import { iconButton } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, fill, h, refresh, toggle, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { t } from "../lib/words.js";
import { tableTalk } from "../table/chat.js";
import { championsMoment } from "./champion.js";
import { management } from "./manage.js";
import { records, tournamentTable } from "./standings.js";

/** @param {ClubView} club */
export const hosting = ({ you = "", host, members }) => you === host || !!members[you]?.cohost;

/** @param {ClubView} club */
export function peopleHere({ members, host }) {
	const here = Object.entries(members).filter(([, who]) => who.here);
	return h(
		"ul",
		"crowd",
		...here.map(([id, who]) => {
			const mark = who.table
				? t("club.playing")
				: who.sitting_out
					? t("club.sittingOut")
					: (id === host || who.cohost) && t("seat.host");
			return h("li", {}, portrait(who), typed(who.name, "name"), mark && h("small", "quiet", mark));
		}),
	);
}

/** @param {Wire.TableView} table */
export const tableName = ({ number, final }) => (final ? t("club.final") : t("club.table", { number }));

/** @param {App} app @param {Session} session @param {(code: string) => void} goToTable @returns {import("./stay.js").ClubPart} */
export function clubRoom(app, session, goToTable) {
	const title = h("h1");
	const [next, people, tables, contest] = ["next", "here", "tables", "contest"].map((kind) =>
		h("section", `panel ${kind}`),
	);
	const chat = tableTalk(session, "clubDraft");
	const manage = management(app, session);
	const standings = records();
	const crown = championsMoment();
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
		h("div", "columns", h("div", "stack", next, tables, people), h("div", "stack", contest, standings.el)),
	);
	const invite = () =>
		dialog(
			t("invite.title"),
			h("p", {}, t("club.inviteText")),
			invitation(t("club.link"), session.link, session.table),
		);
	let bots = false;

	/** @param {ClubView} club @param {number} free */
	function whatNext(club, free) {
		const { members, you = "", tournament, host } = club;
		const { table, sitting_out = false } = members[you];
		const final = tournament && tournament.seated >= tournament.seatings;
		const hostHere = Object.entries(members).some(([id, who]) => who.here && (id === host || who.cohost));
		return [
			table && button(t("club.myTable"), () => goToTable(table), "main big"),
			hosting(club) &&
				button(
					t(final ? "club.seatFinal" : "club.seatAll"),
					() => session.send({ type: "seat_all", fill: bots }),
					free > 1 && !table ? "main big" : "big",
				),
			!table &&
				h(
					"p",
					"quiet",
					hosting(club)
						? t("club.free", { count: free })
						: t(sitting_out ? "club.youSitOut" : hostHere ? "club.waitForHost" : "club.hostAway"),
				),
			hosting(club) && !final && toggle(t("lobby.fill"), bots, (on) => (bots = on)),
			toggle(t(tournament ? "club.dropOut" : "club.sitOut"), sitting_out, (on) =>
				session.send({ type: "sit_out", on }),
			),
			h(
				"div",
				"menu",
				button(t("invite.title"), invite, Object.keys(members).length < 2 ? "main" : ""),
				!table &&
					button(t("club.openTable"), () => session.send({ type: "open_table" }), hostHere ? "" : "main"),
			),
		];
	}

	/** @param {ClubView} club @param {string} code @param {Wire.TableView} table */
	function tableRow({ members, you = "" }, code, table) {
		const sitters = table.sitters.map((one) =>
			h(
				"li",
				{},
				portrait({ ...one, face: members[one.member ?? ""]?.face }),
				typed(one.name, "name"),
				h("small", "quiet", t("seat.points", { count: one.score })),
			),
		);
		const mine = members[you].table;
		return h(
			"div",
			{ class: "club-table", role: "group", "aria-label": tableName(table) },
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
					!mine &&
					button(t("club.takeSeat"), () => session.send({ type: "take_seat", table: code }), "main"),
				mine !== code && button(t("club.watch"), () => goToTable(code)),
			),
			h("ul", "crowd", ...sitters),
		);
	}

	return {
		el,
		update(club) {
			const { members, you = "", tournament } = club;
			const here = Object.values(members).filter((who) => who.here);
			const free = here.filter((who) => !who.table && !who.sitting_out).length;
			if (el.isConnected) chat.update(/** @type {any} */ (club));
			fill(title, typed(club.title));
			refresh(next, [members, club.host, tournament], () => whatNext(club, free));
			refresh(people, [here, club.host], () => [
				h("h2", {}, t("club.here", { count: here.length })),
				peopleHere(club),
			]);
			tables.hidden = !Object.keys(club.tables).length;
			refresh(tables, [club.tables, members[you].table], () =>
				Object.entries(club.tables).map(([code, table]) => tableRow(club, code, table)),
			);
			contest.hidden = !tournament;
			refresh(contest, [tournament, members], () => tournamentTable(club));
			standings.update(club);
			manage.update(club);
			if (el.isConnected) crown(club);
		},
	};
}
