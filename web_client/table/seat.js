// One player's place at the table.
import { cardArt, icon } from "../lib/art.js";
import { button, fill, fittedName, h, patch, set, typed, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { number, t } from "../lib/words.js";
import { onMySide, scoreText, teamSign } from "./teams.js";

const FANNED = 12; // more cards than this look no different
const MOOD_MS = 1800;
const BUBBLE_MS = 4000;

/** @typedef {ReturnType<typeof seatPlate>} Plate */

/** @param {string} place @param {(seat: number) => void} [onCatch] */
export function seatPlate(place, onCatch) {
	const face = h("span", "head");
	const fan = h("span", "fan");
	const count = h("b", { class: "count", role: "img" });
	const label = h("span", "label");
	const marks = h("span", "marks");
	const bubble = h("p", { class: "bubble", "aria-hidden": true, hidden: true });
	const catcher = button(t("table.catch"), () => onCatch?.(Number(el.dataset.seat)), "catch");
	catcher.prepend(icon("net"));
	const figure = h("span", "figure", fan, face, count, marks);
	const el = h("div", { class: `seat ${place}`, role: "group" }, figure, label, catcher, bubble);
	let [moodTimer, bubbleTimer] = [0, 0];
	/** @type {SeatView | undefined} */
	let sitter;

	/** @param {number} cards */
	function hold(cards) {
		const shown = place === "near" ? 0 : Math.min(cards, FANNED);
		while (fan.childElementCount > shown) fan.lastChild?.remove();
		while (fan.childElementCount < shown) fan.append(h("i", {}, cardArt()));
		const apart = Math.min(15, 76 / shown);
		fan.querySelectorAll("i").forEach((card, at) => {
			card.style.rotate = `${(at - (shown - 1) / 2) * apart}deg`;
		});
	}

	return {
		el,
		/** @param {View} view @param {number} [seat] @param {boolean} [isNext] */
		show(view, seat, isNext) {
			const who = seat === undefined ? undefined : view.seats[seat];
			set(el, {
				hidden: !who,
				"data-seat": seat,
				"aria-label": who?.name,
				"aria-current": !!who && view.turn === seat,
			});
			if (!who || seat === undefined) return;
			const mine = onMySide(view, seat);
			const { name, cards, wins, away, stand_in, called } = who;
			const bot = who.bot || who.program;
			el.classList.toggle("away", !!away);
			el.classList.toggle("up-next", !!isNext);
			el.classList.toggle("short", cards === 1);
			if (who !== sitter) patch(face, portrait(who), teamSign(who)); // a patch keeps the seats that it leaves alone
			sitter = who;
			if (count.dataset.cards !== `${cards}`) hold(cards);
			write(set(count, { "aria-label": t("cards", { count: cards }), "data-cards": cards }), number(cards));
			patch(
				label,
				fittedName(name),
				mine && seat !== view.you && h("span", "partner-tag", t("team.partner")),
				bot && h("span", "unseen", t("seat.bot")),
				h(
					"span",
					"score",
					scoreText(view, seat),
					!!wins &&
						h(
							"span",
							{ class: "wins", role: "img", "aria-label": t("seat.wins", { count: wins }) },
							` ★${wins}`,
						),
				),
			);
			patch(
				marks,
				called && h("b", "one", t("seat.one")),
				(stand_in || away) && h("span", "mark", t(stand_in ? "seat.standIn" : "seat.away")),
				isNext && !called && !away && !stand_in && h("span", "mark next", t("seat.next")),
			);
			set(catcher, {
				hidden: !(who.catchable && !mine && view.can?.includes("catch")),
				"aria-label": t("table.catchName", { name }),
			});
		},
		/** @param {"glad" | "ouch"} mood */
		feel(mood) {
			el.dataset.mood = mood;
			clearTimeout(moodTimer);
			moodTimer = setTimeout(() => delete el.dataset.mood, MOOD_MS);
		},
		/** @param {string} text @param {boolean} [reaction] */
		say(text, reaction) {
			fill(set(bubble, { hidden: false, class: reaction ? "bubble reaction" : "bubble" }), typed(text));
			clearTimeout(bubbleTimer);
			bubbleTimer = setTimeout(() => (bubble.hidden = true), BUBBLE_MS);
		},
	};
}
