// What a tap or a key means. The view says what is open; nothing here knows a rule.
import { toast } from "../lib/notices.js";
import { errorText, t } from "../lib/words.js";

/** @typedef {ReturnType<typeof moves>} Moves */

/** @param {import("../net/session.js").Session} session @param {import("./picker.js").Picker} picker */
export function moves(session, picker) {
	const view = () => /** @type {View} */ (session.view);
	/** @param {NonNullable<View["can"]>[number]} what */
	const can = (what) => view().can?.includes(what);
	/** @param {string} onTurn what to say if it is this player's turn */
	const refuse = (onTurn) => toast(view().turn === view().you ? onTurn : errorText("not_your_turn"));
	return {
		/** @param {string} card */
		play(card) {
			picker.close();
			if (!view().playable?.includes(card)) refuse(errorText("not_playable"));
			else if (card[0] === "W") picker.color((color) => session.move({ type: "play", card, color }));
			else if (view().swaps?.includes(card))
				picker.seat(view(), (target) => session.move({ type: "play", card, target }));
			else session.move({ type: "play", card });
		},
		draw: () => (can("draw") ? session.move({ type: "draw" }) : refuse(t("prompt.playOrKeep"))),
		keep: () => can("keep") && session.move({ type: "keep" }),
		challenge: () => can("challenge") && session.move({ type: "challenge" }),
		callOrCatch() {
			if (can("call")) session.send({ type: "call" });
			else if (can("catch")) session.send({ type: "catch", seat: catchable(view()) });
			else toast(t("table.nothingToCall"));
		},
	};
}

/** @param {View} view */
export const catchable = ({ seats, you }) =>
	Number(Object.keys(seats).find((s) => seats[s].catchable && +s !== you));
