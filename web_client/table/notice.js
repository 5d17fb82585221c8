// The one thing about comings and goings that most needs this viewer's answer.

import { button, h, set, write } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { announce } from "../lib/notices.js";
import { clockTime, t } from "../lib/words.js";
import { anyoneLeaving, leavesSoon } from "./absent.js";
import { crowdOffer, whenNext } from "./crowd.js";
import { vouchStrip } from "./vouch.js";

/**
 * @param {View} view @param {number} now @param {Session["sessions"]} ours the players on this device
 * @returns {[line: string, label?: string, answer?: Command] | undefined}
 */
function mostUrgent(view, now, ours) {
	if (view.held_until) {
		const line = t(view.held_by === view.you ? "pause.you" : "pause.by", {
			name: view.seats[view.held_by ?? -1]?.name,
			time: clockTime(view.held_until - now),
		});
		return view.you === undefined ? [line] : [line, t("pause.resume"), { type: "hold", on: false }];
	}
	if (view.you === undefined) {
		const me = view.guests?.[view.me ?? ""];
		if (view.claim?.asked) return;
		const queued = anyoneLeaving(view, now) || (me && whenNext(me)) || t("notice.queued");
		if (!may(view, "sit"))
			return view.queued ? [queued] : [t("notice.watching"), t("notice.stop"), { type: "leave" }];
		/** @type {Command} */
		const sit = { type: "sit", want: !view.queued };
		return view.queued ? [queued, t("entry.justWatch"), sit] : [t("notice.watching"), t("notice.sit"), sit];
	}
	if (view.cut_off) return [t("notice.cutOff"), t("notice.playOn"), { type: "hold", on: false }];
	if (may(view, "back")) return [t("notice.standingIn"), t("notice.back"), { type: "back" }];
	for (const [seat, { name, leaves_at }] of Object.entries(view.seats)) {
		const leaving = leavesSoon({ name, leaves_at }, now);
		if (leaving) return [leaving, t("notice.wait"), { type: "wait", seat: +seat }];
		if (+seat === view.turn && +seat !== view.you && view.idle_at && view.idle_at <= now) {
			return [t("notice.idle", { name }), t("notice.askStandIn"), { type: "stand_in", seat: +seat }];
		}
	}
	// A shared device is never passed to someone for whom a bot plays, so they must be told here.
	const stoodIn = view.seats[ours.find((one) => may(one.view, "back"))?.view?.you ?? -1];
	if (stoodIn) return [t("event.stood_in", { name: stoodIn.name }), t("notice.back"), { type: "back" }];
	if (view.seats[view.you].sits_out_next && (view.result?.final || view.phase === "lobby"))
		return [t("crowd.youSitOut")];
	const leaving = anyoneLeaving(view, now);
	if (leaving) return [leaving];
}

/** @param {Session} session @param {HTMLElement} [fromClub] @returns {Part} */
export function noticeStrip(session, fromClub) {
	/** @type {Command | undefined} */
	let command;
	let second = 0;
	const text = h("span");
	const answer = button("", () => command && session.send(command));
	const crowd = crowdOffer(session, () => show(session.now()));
	const vouch = vouchStrip(session);
	const strips = [fromClub, vouch.el, crowd.el];
	const el = h("div", "notice", ...strips, text, answer);
	/** @param {number} now */
	function show(now) {
		const [line = "", label = "", next] =
			(session.view && mostUrgent(session.view, now, session.sessions)) ?? [];
		const does = JSON.stringify([!!line, next?.type, next && "seat" in next && next.seat, label]);
		if (does !== answer.dataset.does) announce(line);
		if (!next && answer === document.activeElement) el.closest("main")?.focus();
		command = next;
		set(el, { hidden: !line && strips.every((strip) => !strip || strip.hidden) });
		set(text, { hidden: !line });
		set(answer, { hidden: !next, "data-does": does });
		write(text, line);
		write(answer, label);
	}
	return {
		el,
		update(view) {
			vouch.update(view);
			crowd.update(view);
			show(session.now());
		},
		tick(now) {
			if (Math.floor(now / 500) !== second) show(now);
			second = Math.floor(now / 500);
		},
	};
}
