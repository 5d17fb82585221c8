import { button, field, h, write } from "../lib/dom.js";
import { remember } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { topBar } from "../table/bar.js";
import { invitation } from "../table/invite.js";
import { noticeStrip } from "../table/notice.js";
import { playerList } from "../table/players.js";
import { resultSheet } from "../table/result.js";
import { ruleList } from "../table/rules.js";

/** @param {string} title @param {HTMLElement} content */
const panel = (title, content) => h("section", "panel", h("h2", {}, title), content);

/** @param {import("../net/session.js").Session} session @param {import("../table/chat.js").Chat} chat @returns {Part} */
export function lobbyScreen(session, chat) {
	const bar = topBar(session, chat);
	const players = playerList(session);
	const rules = ruleList((rules) => {
		remember("rules", rules);
		session.send({ type: "set_rules", rules });
	});
	const result = resultSheet(session);
	const notice = noticeStrip(session);
	const fill = h("input", { type: "checkbox", checked: true });
	const filling = field(t("lobby.fill"), fill, "tick");
	const start = button(t("lobby.start"), () => session.send({ type: "start", fill: fill.checked }), "main");
	let rematch = false;
	const waiting = h("p", "quiet");
	const el = h(
		"main",
		"lobby",
		bar.el,
		notice.el,
		h(
			"div",
			"columns",
			h(
				"div",
				"stack",
				result.el,
				panel(t("invite.title"), invitation(session.link, session.table)),
				panel(t("players.title"), players.el),
			),
			panel(t("rules.title"), rules.el),
		),
		h("div", "starter", filling, start, waiting),
	);
	return {
		el,
		tick(now) {
			notice.tick?.(now);
			if (session.settled) rules.settle();
		},
		keys: { n: () => start.click() },
		update(view, events) {
			for (const part of [bar, players, result, notice]) part.update(view, events);
			rules.show(view.rules, view.you === view.host, view);
			waiting.hidden = !!view.may?.includes("start");
			start.hidden = !waiting.hidden;
			filling.hidden = start.hidden || Object.keys(view.seats).length === 4;
			// A rematch keeps the company that the host chose.
			if (view.result && !rematch) fill.checked = Object.keys(view.seats).length < 2;
			rematch = !!view.result;
			write(start, view.result ? t("result.rematch") : t("lobby.start"));
			write(waiting, t("lobby.waitingFor", { name: view.seats[view.host].name }));
		},
	};
}
