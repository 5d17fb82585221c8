// The end of a tournament, on the whole screen: the finalists' podium, and those who came next.
import { entrantRows } from "../club/standings.js";
import { icon } from "../lib/art.js";
import { h, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { number, t } from "../lib/words.js";

const STEPS = 4;
const RUNNERS_UP = 6;

/** @param {ClubView} club @param {Wire.TournamentView} contest one that is over */
export function championsPodium(club, contest) {
	const rows = entrantRows(club, contest);
	const names = (contest.champions ?? []).map((id) => club.members[id].name);
	const steps = rows.splice(0, contest.in_final?.length ?? STEPS);
	return [
		h("h2", {}, t("tournament.champion", { names, count: names.length })),
		h(
			"ol",
			{ class: "podium", dir: "ltr" },
			...steps.map(({ id, who, rank }) =>
				h(
					"li",
					{ key: id, "data-place": rank, "data-mood": rank === 1 && "glad" },
					rank === 1 && icon("crown"),
					portrait(who),
					typed(who.name, "name"),
					h("span", "step", h("b", {}, number(rank))),
				),
			),
		),
		h(
			"ol",
			"runners-up",
			...rows
				.slice(0, RUNNERS_UP)
				.map(({ id, who, rank }) =>
					h("li", { key: id }, h("b", {}, number(rank)), portrait(who), typed(who.name)),
				),
		),
	];
}
