// Cards in flight and words that pop up. The table is already up to date, so nothing waits for these.
import { cardArt } from "../lib/art.js";
import { h } from "../lib/dom.js";
import { maybe } from "../lib/words.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {DOMRect} box */
const centre = (box) => `${box.x + box.width / 2}px ${box.y + box.height / 2}px`;

/** @param {HTMLElement} table */
export function motion(table) {
	const layer = h("div", { class: "motion", "aria-hidden": true });
	table.append(layer);
	/** @param {string} selector */
	const box = (selector) => table.querySelector(selector)?.getBoundingClientRect();
	/** @param {number} seat */
	const seatBox = (seat) => box(`[data-seat="${seat}"]`);

	/** @param {DOMRect | undefined} from @param {DOMRect | undefined} to @param {number} delay @param {string} [card] */
	function fly(from, to, delay, card) {
		const width = box(".pile")?.width;
		if (!from || !to || !width || still.matches) return;
		const ghost = h("div", "ghost", cardArt(card));
		ghost.style.width = `${width}px`;
		layer.append(ghost);
		const frames = { translate: [centre(from), centre(to)], opacity: [1, 1, 1, card ? 1 : 0.3] };
		ghost.animate(frames, { duration: 320, delay, easing: "ease-out" }).onfinish = () => ghost.remove();
		if (card) table.querySelector(".top > :last-child")?.animate({ opacity: [0, 0] }, 320);
	}

	/** @param {DOMRect | undefined} where @param {string} text @param {string} [kind] */
	function pop(where, text, kind = "") {
		if (!where) return;
		const el = h("bdi", `pop ${kind}`, text);
		layer.append(el);
		const { offsetWidth: width, offsetHeight: height } = el;
		el.style.left = `${Math.max(4, Math.min(innerWidth - width - 4, where.x + (where.width - width) / 2))}px`;
		el.style.top = `${Math.max(4, Math.min(innerHeight - height - 4, where.y + (where.height - height) / 2))}px`;
		setTimeout(() => el.remove(), kind === "said" ? 4500 : 1400);
	}

	/**
	 * Called before the table is redrawn, to see where things start. Returns what to call after.
	 * @param {View} view @param {GameEvent[]} events
	 */
	return (view, events) => {
		const mine = events.find((event) => event.type === "play" && event.seat === view.you);
		const start = mine && box(`.hand [data-card="${mine.card}"]`);
		/** @param {number} seat */
		const handBox = (seat) => (seat === view.you ? box(".hand") : seatBox(seat));
		/** From a seat, or else from the pile. @param {number | undefined} from @param {number} to */
		const pass = (from, to, count = 3) => {
			const source = from === undefined ? box(".pile") : handBox(from);
			for (let n = 0; n < Math.min(count, 6); n++) fly(source, handBox(to), n * 80);
		};
		return () => {
			if (document.hidden) return;
			for (const { type, seat, target, card, count, why, text } of events) {
				const said = maybe(`pop.${type}`);
				const seats = Object.keys(view.seats).map(Number);
				if (type === "swapped")
					for (const [a, b] of [
						[seat, target],
						[target, seat],
					])
						pass(a, b);
				if (type === "rotated")
					seats.forEach(
						(each, i) => void pass(each, seats.at((i + (view.direction ?? 1)) % seats.length) ?? 0),
					);
				if (type === "play") fly(start ?? seatBox(seat), box(".top"), 0, card);
				else if (type === "dealt") for (const each in view.seats) pass(undefined, +each);
				else if (type === "took") {
					pass(undefined, seat, count);
					if (why !== "draw") pop(seatBox(seat), maybe(`pop.${why}`, { count }) ?? `+${count}`, "penalty");
				} else if (text) pop(seatBox(seat), text, type);
				else if (said) pop(seat === undefined ? box(".middle") : seatBox(seat), said);
			}
		};
	};
}
