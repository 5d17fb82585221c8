// A card keeps its node for as long as it is held, so focus and animation survive a patch.
import { cardArt } from "../lib/art.js";
import { h, set } from "../lib/dom.js";
import { onChange, setting } from "../lib/player.js";
import { cardName, t } from "../lib/words.js";
import { draggable } from "./drag.js";
import { spread } from "./spread.js";

/** The view's order is by colour. @param {string[]} hand */
function sorted(hand) {
	const rank = (/** @type {string} */ card) => (card[0] === "W" ? 99 : "0123456789SRD".indexOf(card[1]));
	return setting("sort") === "number" ? [...hand].sort((a, b) => rank(a) - rank(b)) : hand;
}

/** @typedef {ReturnType<typeof handOfCards>} Hand */

/** @param {(card: string, node: HTMLElement) => void} play @param {HTMLElement} discards @param {AbortSignal} ended */
export function handOfCards(play, discards, ended) {
	const el = h("div", { class: "hand", role: "toolbar", dir: "ltr", "aria-label": t("table.hand") });
	/** @type {HTMLElement[]} */
	let cards = [];
	/** @type {HTMLElement | undefined} the one card that Tab stops at */
	let chosen;
	/** @type {View | undefined} */
	let last;
	let room = { width: 0, height: 0 };

	/** @param {HTMLElement | undefined} card */
	function choose(card) {
		chosen = card;
		for (const other of cards) other.tabIndex = other === card ? 0 : -1;
	}
	el.addEventListener("focusin", ({ target }) => choose(cards.find((card) => card === target) ?? chosen));
	new ResizeObserver(([{ contentRect }]) => {
		room = contentRect;
		requestAnimationFrame(() => spread(el, room, cards)); // it may change the hand's height again
	}).observe(el);
	onChange(() => last && update(last), ended);

	/** @param {string} card */
	function newCard(card) {
		const node = h(
			"button",
			{ type: "button", "data-card": card, "aria-label": cardName(card) },
			cardArt(card),
		);
		draggable(node, el, () => play(card, node));
		return node;
	}

	/** @param {View} view */
	function update(view) {
		const { hand = [], playable = [], drawn, step, hint } = view;
		const focused = el.contains(document.activeElement);
		const place = cards.indexOf(/** @type {HTMLElement} */ (chosen));
		// Of two twins, the one that was played is the one to go.
		const spare = [...cards].sort((a, b) => +a.classList.contains("sent") - +b.classList.contains("sent"));
		cards = sorted(hand).map((card, at, all) => {
			const found = spare.findIndex((node) => node.dataset.card === card);
			const open = playable.includes(card) && (!drawn || at === all.lastIndexOf(card));
			return set(found < 0 ? newCard(card) : spare.splice(found, 1)[0], {
				"aria-disabled": !open,
				"data-hint": open && hint?.card === card && !hint.also && at === all.lastIndexOf(card),
				"data-does": step,
			});
		});
		for (const node of spare) node.remove();
		const fresh = cards.filter((node) => !node.isConnected);
		cards.forEach((node, at) => {
			if (el.children[at] !== node) el.insertBefore(node, el.children[at] ?? null);
		});
		if (!room.width) room = el.getBoundingClientRect();
		spread(el, room, cards);
		// A new decision starts from a playable card; otherwise the choice stays where it was.
		const stays = chosen?.isConnected ? chosen : cards[Math.max(0, Math.min(place, cards.length - 1))];
		const open = cards.filter((node) => node.getAttribute("aria-disabled") === "false");
		const hinted = hint?.step !== last?.hint?.step && open.find((node) => "hint" in node.dataset);
		choose(
			hinted || (step === last?.step || !open.length || (stays && open.includes(stays)) ? stays : open[0]),
		);
		if (focused || hinted) chosen?.focus({ preventScroll: !el.classList.contains("scrolls") });
		last = view;
		part.fresh = fresh;
	}

	const part = {
		el,
		update,
		/** @type {HTMLElement[]} the cards that the last view added */
		fresh: [],
		focus: () => chosen?.focus(),
		/** The card goes to the discards at once, and comes back if it is still held once `answered`.
		 * @param {HTMLElement} node @param {Promise<unknown>} answered */
		async send(node, answered) {
			const [from, to] = [el.getBoundingClientRect(), discards.getBoundingClientRect()];
			const [x, y] = [
				to.x + (to.width - node.offsetWidth) / 2 - from.x,
				to.y + (to.height - node.offsetHeight) / 2 - from.y,
			];
			node.style.setProperty("--sent", `translate(${x}px, ${y}px) scale(${to.width / node.offsetWidth})`);
			node.classList.add("sent");
			await answered;
			node.classList.remove("sent");
		},
	};
	return part;
}
