// The club's records: tonight, all time, head to head, recent matches and champions.
import { button, h, refresh, set, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { moment, number, t, textsOf } from "../lib/words.js";
import { downloadCsv } from "./csv.js";

/** @typedef {{who: {name: string, face?: number}, mine?: boolean, rank?: number, figures: number[]}} Row */

/** @param {string[]} columns @param {Row[]} rows */
export const grid = (columns, rows) =>
	rows.length
		? h(
				"table",
				{},
				h(
					"tr",
					{},
					...[t("board.column.rank"), t("board.column.name"), ...columns].map((title) => h("th", {}, title)),
				),
				...rows.map(({ who, mine, rank, figures }, place) =>
					h(
						"tr",
						{ "aria-current": !!mine },
						h("td", {}, number(rank ?? place + 1)),
						h("td", {}, h("span", "person", portrait(who), typed(who.name))),
						...figures.map((figure) => h("td", {}, number(figure))),
					),
				),
			)
		: h("p", "quiet", t("records.empty"));

const standingColumns = () => [t("records.matches"), t("board.column.wins"), t("board.column.points")];

/** By matches won, and then points. Equals share a rank. @param {ClubView} club @param {ClubView["standings"]} standings @returns {Row[]} */
const ranked = ({ members, you }, standings) =>
	Object.entries(standings)
		.map(([id, { matches = 0, wins = 0, points = 0 }]) => ({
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

/** @param {ClubView} club */
export const tonight = (club) => ranked(club, Date.now() < club.tonight_until ? club.tonight : {});

/** @param {ClubView} club @param {number} [most] */
export function standingsTable(club, most) {
	const rows = tonight(club);
	return [
		h("h2", {}, t(rows.length ? "tab.tonight" : "tab.all")),
		h(
			"div",
			"board",
			grid(standingColumns(), (rows.length ? rows : ranked(club, club.standings)).slice(0, most)),
		),
	];
}

/** @param {ClubView} club @param {number} [most] */
export function tournamentTable({ tournament, members, you }, most) {
	if (!tournament) return [];
	const { seated, seatings, order, entrants } = tournament;
	const rows = order.slice(0, most).map((id) => {
		const { points = 0, wins = 0, score = 0 } = entrants[id];
		return { who: members[id], mine: id === you, figures: [points, wins, score] };
	});
	return [
		h("h2", {}, t("tournament.title")),
		h(
			"p",
			"quiet",
			seated < seatings ? t("tournament.progress", { seated, seatings }) : t("tournament.finalNext"),
		),
		h("div", "board", grid([t("board.column.points"), t("board.column.wins"), t("result.score")], rows)),
		!most && h("small", "quiet", t("tournament.scoring")),
	];
}

/** @param {Wire.PastMatch} match */
const pastMatch = ({ at, sitters, replays = [] }) =>
	h(
		"li",
		{},
		h("small", "quiet", moment(at)),
		h("p", {}, sitters.map(({ name, score }) => t("records.sitter", { name, count: score })).join(" · ")),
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

/** What a tab shows, as the columns and rows of its CSV and of its table. @param {ClubView} club @param {string} tab @returns {[string[], Row[]]} */
function figuresOf(club, tab) {
	if (tab !== "rivals")
		return [standingColumns(), tab === "tonight" ? tonight(club) : ranked(club, club.standings)];
	const rows = Object.entries(club.rivals ?? {}).map(([id, figures]) => ({ who: club.members[id], figures }));
	return [
		[t("records.ahead"), t("records.behind")],
		rows.sort((a, b) => b.figures[0] + b.figures[1] - a.figures[0] - a.figures[1]),
	];
}

/** @returns {import("./stay.js").ClubPart} */
export function records() {
	const el = h("section", "panel board");
	let chosen = "";

	/** @param {ClubView} club @param {string} tab */
	function page(club, tab) {
		const { recent = {}, champions = [] } = club;
		const matches = Object.values(recent).reverse();
		/** @param {unknown[][]} rows */
		const download = (rows) =>
			rows.length > 1 &&
			button(
				t("records.download"),
				() => downloadCsv(`${club.title} - ${textsOf("tab")[tab]}`, rows),
				"bare",
			);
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
				matches.length ? h("ul", "past", ...matches.map(pastMatch)) : h("p", "quiet", t("records.empty")),
				download([
					[t("records.when"), t("board.column.name"), t("result.score"), t("board.column.wins")],
					...matches.flatMap(({ at, sitters }) =>
						sitters.map(({ name, score, won }) => [new Date(at).toISOString(), name, score, +!!won]),
					),
				]),
			];
		const [columns, rows] = figuresOf(club, tab);
		return [
			grid(columns, rows),
			download([
				[t("board.column.name"), ...columns],
				...rows.map(({ who, figures }) => [who.name, ...figures]),
			]),
		];
	}

	/** @param {ClubView} club */
	function update(club) {
		const tab = chosen || (tonight(club).length ? "tonight" : "all");
		const tabs = Object.entries(textsOf("tab")).filter(([name]) => name !== "champions" || club.champions);
		const faces = Object.values(club.members).map(({ name, face }) => [name, face]);
		/** @param {string} name */
		const choose = (name) => () => {
			chosen = name;
			update(club);
		};
		refresh(el, [tab, club.standings, club.recent, club.champions, faces], () => [
			h("h2", {}, t("records.title")),
			h(
				"div",
				"chips",
				...tabs.map(([name, label]) =>
					set(button(label, choose(name), "chip"), { "aria-pressed": name === tab }),
				),
			),
			...page(club, tab),
		]);
	}
	return { el, update };
}
