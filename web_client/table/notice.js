// The one thing about comings and goings that most needs this viewer's answer.
import { button, h, write } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { isolated, say, words } from "../lib/words.js";

const WARN_MS = 120000;

/** @param {View} view @param {number} now @returns {[string, string, Command] | undefined} */
function pressing(view, now) {
	if (view.you === undefined) {
		const sit = { type: "sit", want: !view.queued };
		return view.queued ? [words.queued, words.justWatch, sit] : [words.watching, words.sit, sit];
	}
	if (view.may?.includes("back")) return [words.standingIn, words.back, { type: "back" }];
	for (const [seat, { name, leaves_at }] of Object.entries(view.seats)) {
		if (leaves_at && leaves_at - now < WARN_MS) {
			const time = new Date(Math.max(0, leaves_at - now) + 999).toISOString().slice(15, 19);
			return [say.leavesIn(isolated(name), time), words.wait, { type: "wait", seat: +seat }];
		}
		if (+seat === view.turn && +seat !== view.you && view.idle_at && view.idle_at <= now) {
			return [say.idle(isolated(name)), words.askStandIn, { type: "stand_in", seat: +seat }];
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
		if (next?.type !== command?.type || next?.seat !== command?.seat) announce(line);
		if (!next && el.contains(document.activeElement)) el.closest("main")?.focus();
		command = next;
		if (el.hidden !== !next) el.hidden = !next;
		write(text, line);
		write(answer, label);
	}
	return { el, tick, update: () => tick(session.now()) };
}
