// What a tap or a key means. The view says what is open; nothing here knows a rule.
import { still } from "../lib/looks.js";
import { toast } from "../lib/notices.js";
import { setting } from "../lib/player.js";
import { errorText, t } from "../lib/words.js";
import { canHurry } from "./cues.js";
import { sound } from "./sound.js";
import { onMySide } from "./teams.js";

/** @typedef {ReturnType<typeof moves>} Moves */

/**
 * @param {Session} session @param {import("./picker.js").Picker} picker
 * @param {(node: HTMLElement, answered: Promise<unknown>) => void} send shows a card on its way
 */
export function moves(session, picker, send) {
	const view = () => /** @type {View} */ (session.view);
	/** @param {NonNullable<View["can"]>[number]} what */
	const can = (what) => view().can?.includes(what);

	/** @param {string} onTurn what to say if it is this player's turn @param {HTMLElement} [node] */
	function refuse(onTurn, node) {
		toast(view().turn === view().you ? onTurn : errorText("not_your_turn"));
		sound("refuse");
		if (!still()) node?.animate({ translate: ["0", "-5px", "5px", "-3px", "0"] }, 220);
	}

	function whyNotPlayable() {
		const { drawn, hand = [], rules } = view();
		if (drawn) return t("table.onlyDrawn");
		const notANumber = hand.length === 1 && !/^[rygb]\d/.test(hand[0]);
		return notANumber && rules.finish_on === "number"
			? t("means.finish_on.number")
			: errorText("not_playable");
	}

	let missedCall = false; // its penalty has refilled the hand

	function whyNoCall() {
		const { seats, you = 0, hand = [] } = view();
		if (seats[you].called) return t("call.made");
		if (missedCall) return errorText("no_call");
		return t(hand.length > 2 ? "call.tooSoon" : "call.onTurn");
	}

	const act = {
		/** @param {View} view @param {GameEvent[]} events */
		update({ you }, events) {
			for (const event of events) {
				if (event.type === "dealt" || (event.type === "play" && event.seat === you)) missedCall = false;
				if (event.type === "took" && event.seat === you)
					missedCall ||= ["caught", "missed_call"].includes(event.why);
			}
		},
		hurry: () => canHurry(view()) && session.send({ type: "hurry" }, true),
		/** @param {string} card @param {HTMLElement} node */
		play: (card, node) => act.playAll([card], [node]),
		/** @param {string[]} cards in the order in which they land @param {HTMLElement[]} nodes */
		playAll([card, ...also], nodes) {
			const { playable, swaps, seats, you, hint, hand } = view();
			const others = Object.keys(seats).filter((seat) => +seat !== you);
			/** @param {{color?: Color, target?: number}} choice */
			const go = (choice) => {
				if (session.moving) return;
				sound("play");
				const call = setting("autoCall") || undefined;
				const answered = session.move({
					type: "play",
					card,
					call,
					...choice,
					...(also.length ? { also } : {}),
				});
				for (const node of nodes) send(node, answered);
			};
			const advised = hint?.card === card ? hint : undefined;
			picker.close();
			if (!playable?.includes(card)) refuse(whyNotPlayable(), nodes[0]);
			else if (card[0] === "W") picker.color(view(), (color) => go({ color }), advised?.color);
			else if (!swaps?.includes(card) || nodes.length === hand?.length) go({});
			else if (others.length === 1) go({ target: +others[0] });
			else picker.seat(view(), (target) => go({ target }), advised?.target);
		},
		draw: () =>
			can("draw")
				? session.move({ type: "draw" })
				: refuse(can("keep") ? t("prompt.playOrKeep") : errorText("must_play")),
		keep: () => can("keep") && session.move({ type: "keep" }),
		challenge: () => can("challenge") && session.move({ type: "challenge" }),
		call() {
			if (can("call")) session.send({ type: "call" });
			else if (view().hand && view().rules.last_call !== "off") toast(whyNoCall());
		},
		catch: (seat = catchable(view())) => void session.send({ type: "catch", seat }),
		catchOrCall() {
			if (can("catch") && !view().call_by) act.catch();
			else act.call();
		},
	};
	return act;
}

/** @param {View} view */
export const catchable = (view) =>
	Number(Object.keys(view.seats).find((seat) => view.seats[seat].catchable && !onMySide(view, +seat)));
