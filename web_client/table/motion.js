// What each event looks like. The table is already up to date, so nothing waits for any of this.
import { cardArt, icon } from "../lib/art.js";
import { h } from "../lib/dom.js";
import { still } from "../lib/looks.js";
import { maybe, t } from "../lib/words.js";

const FLIGHT_MS = 340; // the stylesheets' --beat
const NEXT_CARD_MS = 110; // between cards that are played together
const STAMP_MS = 1100;
const BURST_MS = 150; // moves that come faster than this sweep away what is still in the air
const MOST_CARDS = 6;
const EASE = "cubic-bezier(.2,.8,.3,1)";

/** @typedef {{x: number, y: number, width: number}} Spot */

/** @param {Element | null | undefined} el @returns {Spot | undefined} */
function spotOf(el) {
	const box = el?.getBoundingClientRect();
	return box?.width ? { x: box.x + box.width / 2, y: box.y + box.height / 2, width: box.width } : undefined;
}

/** @param {Spot} spot @param {number} scale @param {number} [turn] */
const at = ({ x, y }, scale, turn = 0) =>
	`translate(${x}px, ${y}px) translate(-50%, -50%) scale(${scale}) rotate(${turn}deg)`;

/** @param {HTMLElement} table @param {import("./felt.js").Felt} felt @param {import("./hand.js").Hand} [hand] */
export function motion(table, felt, hand) {
	const layer = h("div", { class: "motion", dir: "ltr", "aria-hidden": true });
	table.append(layer);
	let [lastAt, screenWidth] = [0, 0];
	/** @type {Set<Animation>} of the table's own parts */
	const running = new Set();

	/** @param {HTMLElement} el @param {Keyframe[] | PropertyIndexedKeyframes} frames @param {KeyframeAnimationOptions} timing */
	function launch(el, frames, timing) {
		layer.append(el);
		el.animate(frames, timing).onfinish = () => el.classList.add("spent"); // it goes with the next redraw
	}

	/** @param {Element | null | undefined} el @param {PropertyIndexedKeyframes} frames @param {KeyframeAnimationOptions} timing */
	function nudge(el, frames, timing) {
		if (!el || still()) return;
		const animation = el.animate(frames, timing);
		running.add(animation);
		animation.onfinish = animation.oncancel = () => running.delete(animation);
	}

	/** @param {Spot | undefined} from @param {Spot | undefined} to @param {number} delay @param {string} [card] */
	function fly(from, to, delay, card, duration = FLIGHT_MS) {
		if (!from || !to || still()) return;
		const ghost = h("div", "ghost", cardArt(card));
		const width = Math.max(from.width, to.width);
		ghost.style.width = `${width}px`;
		const thrown = card && duration === FLIGHT_MS;
		const frames = [
			{ transform: at(from, from.width / width, thrown ? -40 : 0), opacity: 1, easing: EASE },
			...(thrown ? [{ transform: at(to, (1.14 * to.width) / width), offset: 0.75, easing: "ease-in" }] : []),
			{ transform: at(to, to.width / width, card ? 0 : 14), opacity: 1 },
		];
		launch(ghost, frames, { duration, delay });
	}

	/** A sign that lands on someone. @param {Spot | undefined} to @param {Node | string} sign @param {string} kind @param {{from?: Spot, delay?: number, label?: string}} [how] */
	function stamp(to, sign, kind, { from, delay = 0, label } = {}) {
		if (!to) return;
		const el = h("div", `stamp ${kind}`, sign, label && h("small", {}, label));
		const there = { ...to, x: Math.max(44, Math.min(screenWidth - 44, to.x)) };
		if (still()) {
			el.style.transform = at(there, 1);
			el.style.opacity = "1";
			layer.append(el);
			setTimeout(() => el.remove(), STAMP_MS);
			return;
		}
		const frames = [
			{ transform: at(from ?? there, from ? 0.7 : 0.2, -20), opacity: from ? 1 : 0, easing: "ease-in" },
			{ transform: at(there, 1.3, 6), opacity: 1, offset: 0.22, easing: "ease-out" },
			{ transform: at(there, 1), opacity: 1, offset: 0.34 },
			{ transform: at(there, 1), opacity: 1, offset: 0.85 },
			{ transform: at(there, 0.8), opacity: 0 },
		];
		launch(el, frames, { duration: STAMP_MS, delay });
	}

	/** @param {Spot | undefined} from @param {string} kind @param {number} delay */
	function ripple(from, kind, delay) {
		if (!from || still()) return;
		const frames = { transform: [at(from, 0.3), at(from, 2.2)], opacity: [0.9, 0] };
		launch(h("div", `ripple ${kind}`), frames, { duration: 700, delay, easing: "ease-out" });
	}

	/** @param {number} seat */
	const head = (seat) => felt.plate(seat)?.el.querySelector(".head");

	/** Where things are. Before a redraw, asking costs no layout. @param {View} view @param {GameEvent[]} events */
	function survey(view, events) {
		const mine = events.find(({ type, seat }) => type === "play" && seat === view.you);
		const sent =
			mine && (table.querySelector(".hand .sent") ?? table.querySelector(`.hand [data-card="${mine.card}"]`));
		const [pile, top, middle] = [".pile", ".top", ".middle"].map((part) => spotOf(table.querySelector(part)));
		const own = spotOf(hand?.el);
		/** @type {Record<number, Spot | undefined>[]} */
		const [faces, hands] = [{}, {}];
		for (const seat of Object.keys(view.seats).map(Number)) {
			const face = spotOf(head(seat));
			hands[seat] =
				seat === view.you && own
					? { ...own, width: 60 }
					: face && { ...face, y: face.y + face.width * 0.4, width: face.width * 0.45 };
			faces[seat] = seat === view.you && own ? own : face;
		}
		screenWidth = innerWidth;
		return { start: spotOf(sent), pile, top, middle, faces, hands };
	}

	/**
	 * Called before the table is redrawn. Returns what to call after.
	 * @param {View} view @param {GameEvent[]} events
	 */
	return (view, events) => {
		if (!events.length) return () => {};
		// A deal may bring the table itself, or change who sits where.
		const spots = events.some(({ type }) => type === "dealt") ? undefined : survey(view, events);
		return () => {
			const hurried = performance.now() - lastAt < BURST_MS;
			lastAt = performance.now();
			const over = events.some(({ type }) => type === "play") ? ".spent, .threat" : ".spent";
			for (const old of layer.querySelectorAll(over)) old.remove();
			if (hurried || document.hidden) {
				layer.replaceChildren();
				for (const animation of running) animation.finish();
			}
			if (!document.hidden) show(view, events, spots ?? survey(view, events));
		};
	};

	/** @param {View} view @param {GameEvent[]} events @param {ReturnType<typeof survey>} spots */
	function show(view, events, { start, pile, top, middle, faces, hands }) {
		const seats = Object.keys(view.seats).map(Number);
		const fresh = (hand?.fresh ?? []).map((node) => ({ node, spot: spotOf(node) }));
		const landed = events.some(({ type, seat }) => type === "play" && seat !== view.you)
			? FLIGHT_MS * 0.7
			: 0;
		const actor = events.find(({ type }) => type === "play" || type === "catch")?.seat;

		/** @param {Spot | undefined} from @param {number} seat @param {number} count @param {number} delay @param {number} [gap] */
		function give(from, seat, count, delay, gap = 80) {
			if (seat !== view.you)
				for (let n = 0; n < Math.min(count, MOST_CARDS); n++) fly(from, hands[seat], delay + n * gap);
			else if (from)
				fresh.splice(0).forEach(({ node, spot }, n, all) => {
					if (!spot) return;
					const frames = {
						translate: [`${from.x - spot.x}px ${from.y - spot.y}px`, "0 0"],
						opacity: [0, 1, 1, 1],
					};
					const after = Math.min(delay, 200) + n * Math.min(gap, 400 / all.length);
					nudge(node, frames, { duration: FLIGHT_MS, delay: after, easing: EASE, fill: "backwards" });
				});
		}

		/** @param {number} seat @param {number} delay */
		function hurt(seat, delay) {
			felt.plate(seat)?.feel("ouch");
			nudge(head(seat), { rotate: ["0deg", "-16deg", "12deg", "-7deg", "0deg"] }, { duration: 450, delay });
			if (actor !== undefined && actor !== seat) felt.plate(actor)?.feel("glad");
		}

		/** @type {Partial<Record<GameEvent["type"], (event: GameEvent) => void>>} */
		const looks = {
			dealt: () => seats.forEach((seat, place) => void give(pile, seat, 4, place * 35, 130)),
			reshuffled: () => [0, 1, 2, 3].forEach((n) => void fly(top, pile, n * 60)),
			play({ seat, card, color, also = [] }) {
				const [duration, gap] = start ? [120, 0] : [FLIGHT_MS, NEXT_CARD_MS];
				for (const [n, one] of [card, ...also].entries())
					fly(start ?? hands[seat], top, n * gap, one, duration);
				nudge(felt.top.lastElementChild, { opacity: [0, 0] }, { duration: duration + also.length * gap });
				if (color) ripple(top, color, landed);
			},
			took({ seat, count, why }) {
				if (why === "draw") return give(pile, seat, count, 0);
				const label = maybe(`pop.${why}`);
				stamp(faces[seat], `+${count}`, count > 2 ? "hit hard" : "hit", { from: top, delay: landed, label });
				give(pile, seat, count, landed + 200);
				hurt(seat, landed + 240);
			},
			penalty: ({ seat, count }) => stamp(faces[seat], `+${count}`, "threat", { from: top, delay: landed }),
			skipped({ seat }) {
				if (events.some((other) => other.type === "took" && other.seat === seat)) return;
				stamp(faces[seat], icon("S"), "plain", { from: top, delay: landed, label: t("pop.skipped") });
				hurt(seat, landed + 240);
			},
			reversed() {
				stamp(middle, icon("R"), "plain", { delay: landed, label: t("pop.reversed") });
				const way = view.direction ?? 1;
				nudge(
					table.querySelector(".direction"),
					{ rotate: [`${-way * 270}deg`, "0deg"] },
					{ duration: 900, easing: EASE },
				);
			},
			swapped({ seat, target }) {
				give(hands[seat], target, 4, landed);
				give(hands[target], seat, 4, landed);
				for (const one of [seat, target]) stamp(faces[one], icon("swap"), "plain", { delay: landed });
			},
			rotated({ direction }) {
				seats.forEach(
					(seat, place) =>
						void give(hands[seat], seats.at((place + direction) % seats.length) ?? seat, 3, landed),
				);
				stamp(middle, icon("swap"), "plain", { delay: landed, label: t("pop.rotated") });
			},
			jumped_in: ({ seat }) => stamp(faces[seat], icon("bolt"), "gold", { label: t("pop.jumped_in") }),
			called({ seat }) {
				stamp(faces[seat], t("seat.one"), "gold");
				ripple(faces[seat], "y", 0);
				felt.plate(seat)?.feel("glad");
			},
			catch: ({ seat }) => stamp(faces[seat], icon("eye"), "gold"),
			challenged({ seat, target, guilty }) {
				stamp(faces[guilty ? seat : target], icon("yes"), "gold", { delay: 300 });
				stamp(middle, icon("ask"), "plain", { from: faces[seat], label: t("pop.challenged") });
			},
			time_out: ({ seat }) => stamp(faces[seat], icon("time"), "plain", { label: t("pop.time_out") }),
			keep: ({ seat }) => nudge(head(seat), { translate: ["0 0", "0 5px", "0 0"] }, { duration: 300 }),
			ended: ({ winner, winners }) =>
				(winners ?? [winner]).forEach((seat) => void felt.plate(seat)?.feel("glad")),
		};
		for (const event of events) looks[event.type]?.(event);
	}
}
