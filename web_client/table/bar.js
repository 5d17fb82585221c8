// The bar above a table or a lobby, and its menu.
import { iconButton } from "../lib/art.js";
import { showBoard } from "../dialogs/board.js";
import { ask, dialog } from "../lib/dialog.js";
import { button, h, write } from "../lib/dom.js";
import { replayLink, showFairness, showGuide, showKeys } from "../dialogs/guide.js";
import { invitation } from "./invite.js";
import { toast } from "../lib/notices.js";
import { playerList } from "./players.js";
import { ruleList } from "./rules.js";
import { soundButton } from "../lib/sound.js";
import { showStats } from "../dialogs/stats.js";
import { errorText, say, words } from "../lib/words.js";

/** @param {import("../net/session.js").Session} session */
export function newMatch(session) {
	const { view } = session;
	if (view?.may?.includes("start")) session.send({ type: "start" });
	else if (view?.you !== view?.host) toast(errorText("not_host"));
	else ask(words.restartQuestion, () => session.send({ type: "start", restart: true }));
}

/** @param {import("../net/session.js").Session} session @param {import("./chat.js").Chat} chat @returns {Part} */
export function topBar(session, chat) {
	const title = h("h1");
	const players = playerList(session);
	const rules = ruleList(() => {});
	const hint = iconButton("hint", words.hint, () => session.send({ type: "hint" }));
	session.onMoveCode = (code) =>
		dialog(
			words.moveSeat,
			h("p", {}, words.moveHow),
			invitation(`${session.link}#move=${code}`, session.table + code),
		);

	function menu() {
		const { you, host, phase, rules: chosen, commitment } = /** @type {View} */ (session.view);
		const playing = phase !== "lobby";
		/** @type {[string, unknown, () => void][]} */
		const items = [
			[words.guide, true, () => showGuide(chosen)],
			[words.rules, playing, () => dialog(words.rules, rules.el)],
			[words.players, playing, () => dialog(words.players, players.el)],
			[words.invite, playing, () => dialog(words.invite, invitation(session.link, session.table))],
			[words.moveSeat, you !== undefined, () => session.send({ type: "move_seat" })],
			[words.board, true, showBoard],
			[words.fair, true, () => showFairness(commitment)],
			[words.stats, true, showStats],
			[words.keys, true, showKeys],
			[words.newMatch, playing && you === host, () => newMatch(session)],
			[words.leave, true, () => ask(words.leaveQuestion, () => session.leave())],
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
			words.menu,
			h("div", "menu", session.lastReplay && replayLink(session.lastReplay, words.lastReplay), ...buttons),
		);
	}

	return {
		el: h("div", "bar", iconButton("menu", words.menu, menu), title, hint, chat.button, soundButton),
		update(view) {
			const round = say.round(view.round, view.rules.target) + (view.unranked ? ` · ${words.unranked}` : "");
			write(title, view.phase === "lobby" ? words.lobby : round);
			const people = Object.values(view.seats).filter((who) => !who.bot).length;
			hint.hidden = view.phase === "lobby" || view.you === undefined || people > 1;
			chat.button.hidden = !hint.hidden && !view.watchers;
			players.update(view, []);
			rules.show(view.rules, false);
		},
	};
}
