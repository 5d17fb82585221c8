import { openKeys } from "../dialogs/index.js";
import { COLORS } from "../lib/art.js";
import { h } from "../lib/dom.js";
import { focusAlong } from "../lib/keys.js";
import { sudden } from "../lib/taps.js";
import { actionBar } from "../table/actions.js";
import { askForHint, newMatch, topBar } from "../table/bar.js";
import { challengePanel } from "../table/challenge.js";
import { cover } from "../table/cover.js";
import { canHurry, myTurn } from "../table/cues.js";
import { felt } from "../table/felt.js";
import { handOfCards } from "../table/hand.js";
import { hurrying } from "../table/hurrying.js";
import { motion } from "../table/motion.js";
import { moves } from "../table/moves.js";
import { noticeStrip } from "../table/notice.js";
import { picker } from "../table/picker.js";
import { reactionTray, showReaction } from "../table/reactions.js";
import { remarks } from "../table/remarks.js";
import { resultSheet } from "../table/result.js";
import { statusLine } from "../table/status.js";
import { together } from "../table/together.js";

const RESULT_UNSEEN_MS = 350; // it fades in once the last card has landed

/** @param {TableContext} context @returns {Part} */
export function tableScreen(context) {
	const { session, chat } = context;
	const choice = picker();
	/** @type {import("../table/moves.js").Moves} */
	const act = moves(session, choice, (node, answered) => hand.send(node, answered));
	const taps = hurrying();
	const middle = felt((event) => canHurry(session.view) || taps.goOn(event) || act.draw(), act.catch);
	middle.el.addEventListener("click", (event) => {
		if (!(/** @type {Element} */ (event.target).closest(".catch")) && canHurry(session.view)) {
			taps.note(event);
			act.hurry();
		}
	});
	const hand = handOfCards(act.play, middle.top, context.ended);
	const several = together(act, choice, hand);
	const actions = actionBar(act);
	const challenge = challengePanel(act);
	const result = resultSheet(context);
	const reactions = reactionTray(session);
	/** @type {Part[]} */
	const ofTheRound = [
		middle,
		statusLine(context.earlier),
		hand,
		several,
		cover(context),
		challenge,
		choice,
		actions,
		reactions,
	];
	const always = [topBar(context), noticeStrip(session, context.app.clubNotice)];
	const el = h("main", "table", ...[...always, ...ofTheRound, result].map((part) => part.el), middle.near);
	const animate = motion(el, middle, hand);
	const remark = remarks(middle);

	el.addEventListener("click", ({ target }) => follow(/** @type {Element} */ (target)));

	/** A tap on a face asks for the hand of someone who shares this device, or else aims a reaction. @param {Element} tapped */
	function follow(tapped) {
		const seat = /** @type {HTMLElement | null | undefined} */ (tapped.closest(".figure")?.closest(".seat"))
			?.dataset.seat;
		if (!(seat && context.passing.askFor(+seat))) reactions.follow(tapped, seat ? +seat : undefined);
	}

	chat.bubble = (line) => {
		const { view } = session;
		if (!view || !el.isConnected || !result.el.hidden) return false;
		const from = Object.keys(view.seats)
			.map(Number)
			.find((seat) => view.seats[seat].id === line.who);
		const [plate, target] = [from, line.to].map((seat) => middle.plate(seat ?? -1));
		if (line.reaction) showReaction(line.text, plate, target);
		else plate?.say(line.text);
		if (line.reaction) remark.answer(view, line, from);
		return !!plate; // a watcher has no seat to show who it was
	};

	/** @param {number} way */
	function choose(way) {
		if (reactions.isOpen()) reactions.choose(way);
		else if (!choice.el.hidden) focusAlong(choice.el, way);
		else if (challenge.el.contains(document.activeElement) && !session.view?.playable)
			focusAlong(challenge.el, way);
		else if (several.el.contains(document.activeElement)) focusAlong(several.el, way);
		else if (hand.el.contains(document.activeElement)) focusAlong(hand.el, way);
		else hand.focus();
	}

	function nextHand() {
		const you = session.view?.you ?? 0;
		[1, 2, 3].some((steps) => context.passing.askFor((you + steps) % 4));
	}

	function confirm() {
		if (!result.el.hidden) return result.keys?.enter();
		if (session.covered) return context.passing.uncover();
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
			escape: () =>
				reactions.isOpen() ? reactions.close() : choice.el.hidden ? challenge.dismiss() : choice.close(),
			e: () => reactions.open(),
			v: nextHand,
			h: () => askForHint(session),
			x: act.challenge,
			j: () =>
				!myTurn(session.view) &&
				session.view?.playable &&
				hand.el.querySelector("button[aria-disabled=false]")?.dispatchEvent(new MouseEvent("click")),
			t: several.open,
			d: act.draw,
			f: act.hurry,
			p: act.keep,
			1: act.call,
			c: act.catchOrCall,
			n: () => newMatch(context),
			"?": () => openKeys(session.view),
			...Object.fromEntries(COLORS.map((color) => [color, () => choice.pick(color)])),
		},
		update(view, events) {
			const showMotion = animate(view, events);
			act.update(view, events);
			taps.update(view);
			const wasOver = !result.el.hidden;
			if (view.result && !wasOver) sudden(result.el, RESULT_UNSEEN_MS);
			if (events.some((event) => event.type === "dealt")) sudden(el);
			el.classList.toggle("mine", myTurn(view));
			el.classList.toggle("paused", !!view.held_until);
			el.classList.toggle("jump", !myTurn(view) && !!view.playable);
			const asking = challenge.el.contains(document.activeElement);
			for (const covered of [middle.el, middle.near, hand.el, actions.el]) covered.inert = !!view.result;
			for (const part of [...always, ...(view.top ? ofTheRound : []), result]) part.update(view, events);
			// The focus follows the game between the hand and the result.
			if (view.result && !wasOver) result.el.querySelector("h2")?.focus();
			if (!view.result && wasOver && events.length) hand.focus();
			if (asking && challenge.el.hidden && !view.result) hand.focus();
			if (view.top) showMotion();
			remark.update(view, events);
		},
		tick(now) {
			for (const part of [...always, ...ofTheRound, result]) part.tick?.(now);
		},
	};
}
