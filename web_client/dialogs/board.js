import { ask, dialog } from "../lib/dialog.js";
import { button, fill, h, select, set } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { recall } from "../lib/storage.js";
import { t, textsOf } from "../lib/words.js";
import { socketUrl } from "../net/socket.js";

/** @param {{rank: number, name: string, wins: number, losses: number, points: number, you?: boolean}} row */
const line = ({ rank, name, wins, losses, points, you }) =>
	h(
		"tr",
		{ "aria-current": !!you },
		...[rank, name, wins, losses, points].map((value) => h("td", {}, h("bdi", {}, `${value}`))),
	);

/** @param {boolean} listed */
function setListed(listed) {
	const socket = new WebSocket(socketUrl());
	socket.onerror = () => toast(t("net.failed"));
	socket.onopen = () => {
		for (const command of [{ type: "listing", token: recall("token", ""), listed }, { type: "ping" }])
			socket.send(JSON.stringify(command));
	};
	socket.onmessage = ({ data }) => {
		socket.close();
		if (JSON.parse(data).type === "pong") showBoard();
		else toast(t("net.failed"));
	};
}

export function showBoard() {
	const query = new URLSearchParams();
	const body = h("div", "stack board");
	const choices = /** @type {const} */ (["by", "period", "games"]).map((name) => {
		const options = textsOf(`board.${name}`);
		const change = (/** @type {string} */ value) => {
			query.set(name, value);
			load();
		};
		return set(select(options, Object.keys(options)[0], change), { "aria-label": t(`board.${name}`) });
	});
	const el = dialog(t("board.title"), h("div", "choices", ...choices), body);

	async function load() {
		const asked = `${query}`;
		try {
			const reply = await fetch(`api/leaderboard?${asked}`, {
				headers: { "X-Token": encodeURIComponent(recall("token", "")) },
			});
			const { season, rows, you, unlisted } = await reply.json();
			if (asked !== `${query}`) return;
			const below = you && !rows.some((/** @type {typeof you} */ row) => row.you);
			const head = h("tr", {}, ...Object.values(textsOf("board.column")).map((title) => h("th", {}, title)));
			fill(
				body,
				season > 1 && h("p", "quiet", t("board.season", { season })),
				rows.length
					? h("table", {}, head, ...rows.map(line), below && line(you))
					: h("p", "quiet", t("board.empty")),
				you && button(t("board.unlist"), () => ask("unlist", () => setListed(false)), "bare"),
				unlisted === "self" &&
					button(
						t("board.relist"),
						() => {
							el.close();
							setListed(true);
						},
						"bare",
					),
			);
		} catch {
			fill(body, h("p", {}, t("net.failed")));
		}
	}
	load();
}
