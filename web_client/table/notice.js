// The one thing about comings and goings that most needs this viewer's answer.
import { button, h, write } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { t } from "../lib/words.js";

const WARN_MS = 120000;

/** @param {View} view @param {number} now @returns {[string, string, Command] | undefined} */
function pressing(view, now) {
	if (view.you === undefined) {
		/** @type {Command} */
		const sit = { type: "sit", want: !view.queued };
		return view.queued
			? [t("notice.queued"), t("door.justWatch"), sit]
			: [t("notice.watching"), t("notice.sit"), sit];
	}
	if (view.may?.includes("back")) return [t("notice.standingIn"), t("notice.back"), { type: "back" }];
	for (const [seat, { name, leaves_at }] of Object.entries(view.seats)) {
		if (leaves_at && leaves_at - now < WARN_MS) {
			const time = new Date(Math.max(0, leaves_at - now) + 999).toISOString().slice(15, 19);
			return [t("notice.leavesIn", { name, time }), t("notice.wait"), { type: "wait", seat: +seat }];
		}
		if (+seat === view.turn && +seat !== view.you && view.idle_at && view.idle_at <= now) {
			return [t("notice.idle", { name }), t("notice.askStandIn"), { type: "stand_in", seat: +seat }];
		}
	}
}

/** @param {import("../net/session.js").Session} session @returns {Part} */
export function noticeStrip(session) {
	/** @type {Command | undefined} */
	let command;
	const text = h("span");
	const answer = button("", () => command && session.send(command));
	const el = h("div", "notice", text, answer);
	/** @param {number} now */
	function tick(now) {
		const [line = "", label = "", next] = (session.view && pressing(session.view, now)) ?? [];
		if (JSON.stringify(next) !== JSON.stringify(command)) announce(line);
		answer.dataset.does = JSON.stringify(next);
		if (!next && el.contains(document.activeElement)) el.closest("main")?.focus();
		command = next;
		if (el.hidden !== !next) el.hidden = !next;
		write(text, line);
		write(answer, label);
	}
	return { el, tick, update: () => tick(session.now()) };
}
