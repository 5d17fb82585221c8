import { ask, dialog } from "../lib/dialog.js";
import { button, fill, h, select, set, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { toast } from "../lib/notices.js";
import { token } from "../lib/player.js";
import { number, t, textsOf } from "../lib/words.js";
import { get } from "../net/api.js";
import { errand } from "../net/errand.js";

/** @typedef {{rank: number, name: string, face?: number, wins: number, losses: number, points: number, you?: boolean}} Row */

/** @param {Row} row */
const line = (row) =>
	h(
		"tr",
		{ "aria-current": !!row.you },
		h("td", {}, number(row.rank)),
		h("td", {}, h("span", "person", portrait(row), typed(row.name))),
		...[row.wins, row.losses, row.points].map((value) => h("td", {}, number(value))),
	);

export function showBoard() {
	const query = new URLSearchParams();
	const body = h("div", "stack board");
	const choices = /** @type {const} */ (["by", "period", "games"]).map((name) => {
		const options = textsOf(`board.${name}`);
		const choice = select(options, Object.keys(options)[0], (value) => {
			query.set(name, value);
			load();
		});
		return set(choice, { "aria-label": t(`board.${name}`) });
	});
	dialog(t("board.title"), h("div", "filters", ...choices), body);

	/** @param {boolean} listed */
	const setListed = (listed) =>
		errand({ type: "listing", token: token(), listed }).then(load, ({ message }) => toast(message));

	/** Someone who has only played bots starts on the board that they are on. */
	async function fetchBoard() {
		const board = await get(`leaderboard?${query}`, token());
		if (`${query}` || board.you) return board;
		const withBots = await get("leaderboard?games=all", token());
		if (`${query}` || !(withBots.you || (!board.rows.length && withBots.rows.length))) return board;
		choices[2].value = "all";
		query.set("games", "all");
		return withBots;
	}

	let loads = 0;
	async function load() {
		const mine = ++loads;
		if (!body.querySelector("table")) fill(body, h("p", "quiet", t("loading")));
		const board = await fetchBoard().catch(() => undefined);
		if (mine !== loads) return;
		if (!board) return fill(body, h("p", {}, t("net.failed")), button(t("retry"), load));
		/** @type {{season: number, rows: Row[], you?: Row, unlisted?: string}} */
		const { season, rows, you, unlisted } = board;
		const head = h("tr", {}, ...Object.values(textsOf("board.column")).map((title) => h("th", {}, title)));
		fill(
			body,
			h(
				"div",
				"row",
				season > 1 && h("p", "quiet about", t("board.season", { season })),
				!unlisted && button(t("board.unlist"), () => ask("unlist", () => setListed(false)), "bare"),
				unlisted === "self" && button(t("board.relist"), () => setListed(true), "bare"),
			),
			rows.length
				? h("table", {}, head, ...rows.map(line), you && !rows.some((row) => row.you) && line(you))
				: h("p", "quiet", t("board.empty")),
		);
	}
	load();
}
