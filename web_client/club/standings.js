// The club's records: the one table that matters now, and a dialog with all the others.
import { icon } from "../lib/art.js";
import { liveDialog, redrawDialogs } from "../lib/dialog.js";
import { button, h, patch, set, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { moment, number, t, textsOf } from "../lib/words.js";
import { csvLink } from "./csv.js";

/** @typedef {{id: string, who: {name: string, face?: number}, mine?: boolean, rank?: number, figures: number[], inFinal?: boolean}} Row */

/** @param {string[]} columns */
const headings = (columns) => [t("board.column.rank"), t("board.column.name"), ...columns];

/** @param {Row} row @param {number} place */
const gridRow = ({ id, who, mine, rank, figures, inFinal }, place) =>
	h(
		"tr",
		{ key: id, "aria-current": !!mine, class: inFinal && "in-final" },
		h("td", {}, number(rank ?? place + 1)),
		h("td", {}, h("span", "person", portrait(who), typed(who.name))),
		...figures.map((figure) => h("td", {}, number(figure))),
	);

/** @param {string[]} columns @param {Row[]} rows @param {string} [cut] what the line under the finalists says */
const grid = (columns, rows, cut) =>
	rows.length
		? h(
				"table",
				{},
				h("tr", {}, ...headings(columns).map((title) => h("th", {}, title))),
				...rows.flatMap((row, place) => [
					gridRow(row, place),
					row.inFinal &&
						!rows.slice(place + 1).some(({ inFinal }) => inFinal) &&
						h("tr", { key: "cut", class: "cut" }, h("th", { colspan: columns.length + 2 }, cut)),
				]),
			)
		: h("p", "quiet", t("records.empty"));

const standingColumns = () => [t("records.matches"), t("board.column.wins"), t("board.column.points")];

/** By matches won, and then points. Equals share a rank. @param {ClubView} club @param {ClubView["standings"]} standings @returns {Row[]} */
const ranked = ({ members, you }, standings) =>
	Object.entries(standings)
		.map(([id, { matches = 0, wins = 0, points = 0 }]) => ({
			id,
			who: members[id],
			mine: id === you,
			figures: [matches, wins, points],
		}))
		.sort((a, b) => b.figures[1] - a.figures[1] || b.figures[2] - a.figures[2])
		.map((row, _, rows) => ({
			...row,
			rank:
				1 +
				rows.findIndex(
					({ figures: [, wins, points] }) => wins === row.figures[1] && points === row.figures[2],
				),
		}));

/** @param {ClubView} club @param {number} now the server's time */
const tonight = (club, now) => ranked(club, now < club.tonight_until ? club.tonight : {});

/** @param {ClubView} club @param {number} now */
function standingsTable(club, now) {
	const rows = tonight(club, now);
	return [
		h("h2", {}, t(rows.length ? "tab.tonight" : "tab.all")),
		h("div", "board", grid(standingColumns(), rows.length ? rows : ranked(club, club.standings))),
	];
}

const tournamentColumns = () => [t("board.column.points"), t("board.column.wins"), t("tournament.score")];

/** Once it is over, the finalists lead, whatever their points. @param {ClubView} club @param {Wire.TournamentView} contest */
export const entrantRows = ({ members, you }, { order, entrants, ranking, in_final = [] }) =>
	[...new Set([...order, ...Object.keys(ranking ?? {})])]
		.map((id, place) => {
			const { points = 0, wins = 0, score = 0 } = entrants[id] ?? {};
			const [rank, inFinal] = [ranking?.[id] ?? place + 1, in_final.includes(id)];
			return { id, who: members[id], mine: id === you, rank, inFinal, figures: [points, wins, score] };
		})
		.sort((a, b) => a.rank - b.rank);

/** @param {ClubView} club @param {Wire.TournamentView} contest */
function tournamentTable(club, contest) {
	const { seated, seatings, champions = [] } = contest;
	const names = champions.map((id) => club.members[id].name);
	const finalOn = Object.values(club.tables).some(({ final }) => final);
	const cut = t(finalOn ? "club.finalOn" : club.tournament ? "tournament.cut" : "tournament.byFinal");
	const progress = t(seated < seatings ? "tournament.progress" : "tournament.finalNext", {
		seated,
		seatings,
	});
	return [
		h("h2", {}, t(club.tournament ? "tournament.title" : "tournament.last")),
		club.tournament
			? h("p", "quiet", progress)
			: names.length > 0 &&
				h(
					"p",
					"winner",
					icon("crown"),
					h("span", {}, t("tournament.champion", { names, count: names.length })),
				),
		h("div", "board", grid(tournamentColumns(), entrantRows(club, contest), cut)),
	];
}

/** The tournament under way, or tonight's last one until another match ends. @param {ClubView} club @param {number} now */
export function contestNow({ tournament, last_tournament, champions, recent = {}, tonight_until }, now) {
	const crowned = champions?.at(-1)?.at ?? 0;
	const fresh = now < tonight_until && Object.values(recent).every(({ at }) => at <= crowned);
	return tournament ?? (fresh ? last_tournament : undefined);
}

/** @param {ClubView} club @param {number} now */
export function leadingTable(club, now) {
	const contest = contestNow(club, now);
	return contest ? tournamentTable(club, contest) : standingsTable(club, now);
}

/** @param {ClubView} club @param {Wire.TournamentView} contest */
function tournamentPage(club, contest) {
	return [
		...tournamentTable(club, contest).slice(1), // the tab is its heading
		h("small", "quiet", t("tournament.scoring")),
		csvLink(club, "tournament", t("tournament.title"), headings(tournamentColumns())),
	];
}

/** @param {Wire.Sitter} sitter */
const pastSitter = ({ name, score, won, stood_in }) =>
	h(
		"p",
		won ? "sitter winner" : "sitter",
		h("span", won ? { role: "img", "aria-label": t("records.winner") } : {}, won && icon("crown")),
		typed(name, "name"),
		h("span", {}, stood_in ? t("result.notTheirs") : t("seat.points", { count: score })),
	);

/** @param {[string, Wire.PastMatch]} match */
const pastMatch = ([key, { at, sitters, replays = [] }]) =>
	h(
		"li",
		{ key },
		h("small", "quiet", moment(at)),
		...sitters.map(pastSitter),
		h(
			"p",
			"replays",
			...replays.map((id, place) =>
				h(
					"a",
					{ href: `?replay=${id}`, target: "_blank" },
					replays.length > 1 ? t("records.replay", { number: place + 1 }) : t("result.replay"),
				),
			),
		),
	);

/** What a tab shows, as the columns and rows of its table. @param {ClubView} club @param {string} tab @param {number} now @returns {[string[], Row[]]} */
function figuresOf(club, tab, now) {
	if (tab !== "rivals")
		return [standingColumns(), tab === "tonight" ? tonight(club, now) : ranked(club, club.standings)];
	const rows = Object.entries(club.members).flatMap(([id, who]) =>
		club.rivals?.[id] ? { id, who, figures: club.rivals[id] } : [],
	);
	return [
		[t("records.ahead"), t("records.behind")],
		rows.sort((a, b) => b.figures[0] + b.figures[1] - a.figures[0] - a.figures[1]),
	];
}

/** @param {Session} session @param {() => ClubView} latest the club as it is now */
export function records(session, latest) {
	const el = h("section", "panel standings");
	let wasTonight = false;
	let chosen = "";

	/** @param {ClubView} club @param {string} tab */
	function page(club, tab) {
		const contest = club.tournament ?? club.last_tournament;
		if (tab === "tournament" && contest) return tournamentPage(club, contest);
		const { recent = {}, champions = [] } = club;
		const matches = Object.values(recent).reverse();
		/** @param {string[]} titles */
		const download = (titles) => csvLink(club, tab, textsOf("tab")[tab], titles);
		if (tab === "champions")
			return [
				h(
					"ul",
					"past",
					...[...champions]
						.reverse()
						.map((one) =>
							h("li", "person", portrait(one), typed(one.name, "name"), h("small", "quiet", moment(one.at))),
						),
				),
			];
		if (tab === "recent")
			return [
				matches.length
					? h("ul", "past", ...Object.entries(recent).reverse().map(pastMatch))
					: h("p", "quiet", t("records.empty")),
				matches.length > 0 &&
					download([t("records.when"), ...headings([t("result.score"), t("board.column.wins")])]),
			];
		const [columns, rows] = figuresOf(club, tab, session.now());
		return [grid(columns, rows), rows.length > 0 && download(headings(columns))];
	}

	function allResults() {
		const [club, now] = [latest(), session.now()];
		const tabs = Object.entries({ tournament: t("tournament.title"), ...textsOf("tab") }).filter(
			([name]) =>
				(name !== "champions" || club.champions) &&
				(name !== "tournament" || club.tournament || club.last_tournament),
		);
		const usual = contestNow(club, now) ? "tournament" : tonight(club, now).length ? "tonight" : "all";
		const tab = tabs.some(([name]) => name === chosen) ? chosen : usual;
		/** @param {[string, string]} tab */
		function chip([name, label]) {
			const choose = () => {
				chosen = name;
				redrawDialogs();
			};
			return set(button(label, choose, "chip"), { key: name, "aria-pressed": name === tab });
		}
		return [h("div", "stack board records", h("div", "chips", ...tabs.map(chip)), ...page(club, tab))];
	}

	function update() {
		const [club, now] = [latest(), session.now()];
		const contest = contestNow(club, now);
		wasTonight = now < club.tonight_until;
		el.hidden = !contest && !club.champions && !club.recent && !Object.keys(club.standings).length;
		el.classList.toggle("of-tournament", !!contest);
		const more = button(t("records.title"), () => liveDialog(t("records.title"), allResults));
		patch(el, ...leadingTable(club, now), set(more, { key: "all" }));
	}

	return {
		el,
		update,
		/** No message says that the evening is over. */
		tick() {
			if (!wasTonight || session.now() < latest().tonight_until) return;
			update();
			redrawDialogs();
		},
	};
}
