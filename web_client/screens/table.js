import { COLORS } from "../lib/art.js";
import { h } from "../lib/dom.js";
import { focusAlong } from "../lib/keys.js";
import { sudden } from "../lib/taps.js";
import { actionBar } from "../table/actions.js";
import { newMatch, topBar } from "../table/bar.js";
import { challengePanel } from "../table/challenge.js";
import { myTurn } from "../table/cues.js";
import { felt } from "../table/felt.js";
import { handOfCards } from "../table/hand.js";
import { motion } from "../table/motion.js";
import { moves } from "../table/moves.js";
import { noticeStrip } from "../table/notice.js";
import { picker } from "../table/picker.js";
import { resultSheet } from "../table/result.js";
import { statusLine } from "../table/status.js";

const RESULT_UNSEEN_MS = 350; // it fades in once the last card has landed

/** @param {import("../net/session.js").Session} session @param {import("../table/chat.js").Chat} chat @returns {Part} */
export function tableScreen(session, chat) {
	const choice = picker();
	const act = moves(session, choice);
	const middle = felt(act.draw);
	const hand = handOfCards(act.play);
	const actions = actionBar(act);
	const challenge = challengePanel(act);
	const result = resultSheet(session);
	/** @type {Part[]} */
	const parts = [
		topBar(session, chat),
		noticeStrip(session),
		middle,
		statusLine(),
		hand,
		challenge,
		choice,
		actions,
		result,
	];
	const el = h("main", "table", ...parts.map((part) => part.el), middle.near);
	const animate = motion(el);

	/** @param {number} way */
	function choose(way) {
		if (!choice.el.hidden) focusAlong(choice.el, way);
		else if (challenge.el.contains(document.activeElement) && !session.view?.playable)
			focusAlong(challenge.el, way);
		else if (hand.el.contains(document.activeElement)) focusAlong(hand.el, way);
		else hand.focus();
	}

	function confirm() {
		if (!result.el.hidden) return result.keys?.enter();
		if (challenge.el.contains(document.activeElement)) return challenge.dismiss();
		hand.focus();
		if (hand.el.contains(document.activeElement)) /** @type {HTMLElement} */ (document.activeElement).click();
	}

	return {
		el,
		keys: {
			arrowleft: () => choose(-1),
			arrowright: () => choose(1),
			enter: confirm,
			escape: () => (choice.el.hidden ? challenge.dismiss() : choice.close()),
			h: () => session.send({ type: "hint" }),
			x: act.challenge,
			j: () => !myTurn(session.view) && session.view?.playable && act.play(session.view.playable[0]),
			d: act.draw,
			p: act.keep,
			1: act.callOrCatch,
			c: act.callOrCatch,
			n: () => newMatch(session),
			...Object.fromEntries(COLORS.map((color) => [color, () => choice.pick(color)])),
		},
		update(view, events) {
			const showMotion = animate(view, events);
			const wasOver = !result.el.hidden;
			if (view.result && !wasOver) sudden(result.el, RESULT_UNSEEN_MS);
			if (events.some((event) => event.type === "dealt")) sudden(el);
			el.dataset.color = view.color;
			el.classList.toggle("mine", myTurn(view));
			el.classList.toggle("jump", !myTurn(view) && !!view.playable);
			const asking = challenge.el.contains(document.activeElement);
			for (const covered of [middle.el, middle.near, hand.el, actions.el]) covered.inert = !!view.result;
			for (const part of parts) part.update(view, events);
			// The focus follows the game between the hand and the result.
			if (view.result && !wasOver) result.el.querySelector("h2")?.focus();
			if (!view.result && wasOver && events.length) hand.focus();
			if (asking && challenge.el.hidden && !view.result) hand.focus();
			showMotion();
		},
		tick(now) {
			for (const part of parts) part.tick?.(now);
		},
	};
}
