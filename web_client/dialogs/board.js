import { ask, dialog } from "../lib/dialog.js";
import { button, fill, h, select, set, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { toast } from "../lib/notices.js";
import { heldToken, token } from "../lib/player.js";
import { number, t, textsOf } from "../lib/words.js";
import { get } from "../net/api.js";
import { request } from "../net/request.js";
import { nameForm } from "./name.js";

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
		request({ type: "listing", token: token(), listed }).then(load, ({ message }) => toast(message));

	/** Someone who has only played bots starts on the board that they are on. */
	async function fetchBoard() {
		const board = await get(`leaderboard?${query}`, heldToken());
		if (`${query}` || board.you || board.needs_name) return board;
		const withBots = await get("leaderboard?games=all", heldToken());
		if (`${query}` || !(withBots.you || withBots.needs_name || (!board.rows.length && withBots.rows.length)))
			return board;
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
		/** @type {{season: number, rows: Row[], you?: Row, unlisted?: string, needs_name?: boolean}} */
		const { season, rows, you, unlisted, needs_name } = board;
		const nameless = !!needs_name && !unlisted;
		const head = h("tr", {}, ...Object.values(textsOf("board.column")).map((title) => h("th", {}, title)));
		fill(
			body,
			nameless && h("p", {}, t("board.needsName")),
			nameless && nameForm({ label: t("name.save"), saved: load }),
			season > 1 && h("p", "quiet", t("board.season", { season })),
			rows.length
				? h("table", {}, head, ...rows.map(line), you && !rows.some((row) => row.you) && line(you))
				: h("p", "quiet", t("board.empty")),
			!unlisted &&
				button(
					t(you ? "board.unlist" : "board.keepOff"),
					() => ask("unlist", () => setListed(false)),
					"bare",
				),
			unlisted === "self" && button(t("board.relist"), () => setListed(true), "bare"),
		);
	}
	load();
}
