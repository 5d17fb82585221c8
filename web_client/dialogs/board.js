import { ask, dialog } from "../lib/dialog.js";
import { button, fill, h, select, set } from "../lib/dom.js";
import { socketUrl } from "../net/socket.js";
import { toast } from "../lib/notices.js";
import { recall } from "../lib/storage.js";
import { say, words } from "../lib/words.js";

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
	socket.onerror = () => toast(words.failed);
	socket.onopen = () => {
		for (const command of [{ type: "listing", token: recall("token", ""), listed }, { type: "ping" }])
			socket.send(JSON.stringify(command));
	};
	socket.onmessage = ({ data }) => {
		socket.close();
		if (JSON.parse(data).type === "pong") showBoard();
		else toast(words.failed);
	};
}

export function showBoard() {
	const query = new URLSearchParams();
	const body = h("div", "stack board");
	const choices = Object.entries(words.boardChoices).map(([name, { label, options }]) => {
		const change = (/** @type {string} */ value) => {
			query.set(name, value);
			load();
		};
		return set(select(options, Object.keys(options)[0], change), { "aria-label": label });
	});
	const el = dialog(words.board, h("div", "choices", ...choices), body);

	async function load() {
		const asked = `${query}`;
		try {
			const reply = await fetch(`api/leaderboard?${asked}`, {
				headers: { "X-Token": encodeURIComponent(recall("token", "")) },
			});
			const { season, rows, you, unlisted } = await reply.json();
			if (asked !== `${query}`) return;
			const below = you && !rows.some((/** @type {typeof you} */ row) => row.you);
			const head = h("tr", {}, ...words.boardColumns.map((title) => h("th", {}, title)));
			fill(
				body,
				season > 1 && h("p", "quiet", say.season(season)),
				rows.length
					? h("table", {}, head, ...rows.map(line), below && line(you))
					: h("p", "quiet", words.boardEmpty),
				you && button(words.unlist, () => ask(words.unlistQuestion, () => setListed(false)), "bare"),
				unlisted === "self" &&
					button(
						words.relist,
						() => {
							el.close();
							setListed(true);
						},
						"bare",
					),
			);
		} catch {
			fill(body, h("p", {}, words.failed));
		}
	}
	load();
}
