// The one thing about comings and goings that most needs this viewer's answer.
import { button, h, set, write } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { myName } from "../lib/player.js";
import { t } from "../lib/words.js";

const WARN_MS = 120000;

/** @param {View} view @param {number} now @returns {[line: string, label?: string, answer?: Command, refusal?: Command] | undefined} */
function pressing(view, now) {
	const guests = Object.entries(view.guests ?? {});
	if (view.you === undefined) {
		if (view.of_club)
			return view.queued ? [t("notice.queued")] : [t("notice.watching"), t("notice.stop"), { type: "leave" }];
		if (view.guests?.[view.me ?? ""]?.asks_for !== undefined) return [t("notice.asked")];
		const absent = Object.entries(view.seats).find(
			([, who]) => who.away && who.name.toLowerCase() === myName().toLowerCase(),
		);
		if (absent)
			return [
				t("notice.isItYours", { name: absent[1].name }),
				t("notice.mySeat"),
				{ type: "ask_seat", seat: +absent[0] },
			];
		/** @type {Command} */
		const sit = { type: "sit", want: !view.queued };
		return view.queued
			? [t("notice.queued"), t("door.justWatch"), sit]
			: [t("notice.watching"), t("notice.sit"), sit];
	}
	if (view.may?.includes("back")) return [t("notice.standingIn"), t("notice.back"), { type: "back" }];
	for (const [who, { name, asks_for }] of guests) {
		if (asks_for === undefined) continue;
		const line = t("notice.asksFor", { name, other: view.seats[asks_for].name });
		return [line, t("notice.agree"), { type: "give_seat", who }, { type: "give_seat", who, agree: false }];
	}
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

/** @param {Session} session @returns {Part} */
export function noticeStrip(session) {
	/** @type {(Command | undefined)[]} */
	let commands = [];
	let second = 0;
	const text = h("span");
	const [answer, refusal] = [0, 1].map((place) =>
		button(t("notice.no"), () => commands[place] && session.send(commands[place])),
	);
	const el = h("div", "notice", text, answer, refusal);
	/** @param {number} now */
	function show(now) {
		const [line = "", label = "", ...next] = (session.view && pressing(session.view, now)) ?? [];
		const does = JSON.stringify([!!line, next]);
		if (does !== answer.dataset.does) announce(line);
		if (!next[0] && el.contains(document.activeElement)) el.closest("main")?.focus();
		commands = next;
		set(el, { hidden: !line });
		set(answer, { hidden: !next[0], "data-does": does });
		set(refusal, { hidden: !next[1] });
		write(text, line);
		write(answer, label);
	}
	return {
		el,
		update: () => show(session.now()),
		tick(now) {
			if (Math.floor(now / 500) !== second) show(now);
			second = Math.floor(now / 500);
		},
	};
}
