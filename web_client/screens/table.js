import { iconButton } from "../art.js";
import { h, write } from "../dom.js";
import { actionBar } from "../table/actions.js";
import { felt } from "../table/felt.js";
import { handOfCards } from "../table/hand.js";
import { tableMenu } from "../table/menu.js";
import { moves } from "../table/moves.js";
import { noticeStrip } from "../table/notice.js";
import { picker } from "../table/picker.js";
import { resultSheet } from "../table/result.js";
import { statusLine } from "../table/status.js";
import { say, words } from "../words.js";

/** @param {import("../session.js").Session} session @returns {Part} */
export function tableScreen(session) {
	const choice = picker();
	const act = moves(session, choice);
	const middle = felt(act.draw);
	const hand = handOfCards(act.play);
	const actions = actionBar(act);
	const status = statusLine();
	const notice = noticeStrip(session);
	const result = resultSheet(session);
	const menu = tableMenu(session);
	const title = h("h1");
	const parts = [notice, middle, status, hand, actions, choice, result, menu];
	const el = h(
		"main",
		"table",
		h("div", "bar", iconButton("menu", words.menu, menu.open), title),
		notice.el,
		middle.el,
		status.el,
		choice.el,
		hand.el,
		middle.near,
		actions.el,
		result.el,
	);
	return {
		el,
		update(view, events) {
			write(title, say.round(view.round, view.rules.target));
			el.dataset.color = view.color;
			el.classList.toggle("mine", view.you !== undefined && view.turn === view.you);
			for (const part of parts) part.update(view, events);
		},
		tick(now) {
			for (const part of parts) /** @type {Part} */ (part).tick?.(now);
		},
	};
}
