// The bar above a table or a lobby, and its menu.

import { openBoard, openFairness, openGuide, openKeys, openStats } from "../dialogs/index.js";
import { iconButton } from "../lib/art.js";
import { ask, dialog } from "../lib/dialog.js";
import { button, h, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { soundButton } from "../lib/sound.js";
import { errorText, t } from "../lib/words.js";
import { invitation } from "./invite.js";
import { playerList } from "./players.js";
import { replayLink } from "./result.js";
import { ruleList } from "./rules.js";

/** @param {import("../net/session.js").Session} session */
export function newMatch(session) {
	const { view } = session;
	if (view?.may?.includes("start")) session.send({ type: "start" });
	else if (view?.you !== view?.host) toast(errorText("not_host"));
	else ask("restart", () => session.send({ type: "start", restart: true }));
}

/** @param {import("../net/session.js").Session} session @param {import("./chat.js").Chat} chat @returns {Part} */
export function topBar(session, chat) {
	const title = h("h1");
	const players = playerList(session);
	const rules = ruleList(() => {});
	const hint = iconButton("hint", t("hint.title"), () => session.send({ type: "hint" }));
	session.onMoveCode = (code) =>
		dialog(
			t("menu.moveSeat"),
			h("p", {}, t("menu.moveHow")),
			invitation(`${session.link}#move=${code}`, session.table + code),
		);

	function menu() {
		const { you, host, phase, commitment } = /** @type {View} */ (session.view);
		const playing = phase !== "lobby";
		/** @type {[string, unknown, () => void][]} */
		const items = [
			[t("guide.title"), true, () => openGuide(session.view)],
			[t("rules.title"), playing, () => dialog(t("rules.title"), rules.el)],
			[t("players.title"), playing, () => dialog(t("players.title"), players.el)],
			[t("invite.title"), playing, () => dialog(t("invite.title"), invitation(session.link, session.table))],
			[t("menu.moveSeat"), you !== undefined, () => session.send({ type: "move_seat" })],
			[t("board.title"), true, openBoard],
			[t("fair.title"), true, () => openFairness(commitment)],
			[t("stats.title"), true, openStats],
			[t("keys.title"), true, openKeys],
			[t("menu.newMatch"), playing && you === host, () => newMatch(session)],
			[t("menu.leave"), true, () => ask("leave", () => session.leave())],
		];
		const buttons = items.map(
			([label, shown, action]) =>
				!!shown &&
				button(label, () => {
					el.close();
					action();
				}),
		);
		const el = dialog(
			t("menu.title"),
			h(
				"div",
				"menu",
				session.lastReplay && replayLink(session.lastReplay, t("menu.lastReplay")),
				...buttons,
			),
		);
	}

	return {
		el: h("div", "bar", iconButton("menu", t("menu.title"), menu), title, hint, chat.button, soundButton),
		update(view) {
			const { target } = view.rules;
			const round = target ? t("table.round", { round: view.round, target: +target }) : t("table.oneRound");
			write(
				title,
				view.phase === "lobby"
					? t("lobby.title")
					: view.unranked
						? `${round} · ${t("table.unranked")}`
						: round,
			);
			const people = Object.values(view.seats).filter((who) => !who.bot).length;
			hint.hidden = view.phase === "lobby" || view.you === undefined || people > 1;
			chat.button.hidden = !hint.hidden && !view.watchers;
			players.update(view, []);
			rules.show(view.rules, false, view);
		},
	};
}
