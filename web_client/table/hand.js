// A card keeps its node for as long as it is held, so focus and animation survive a patch.
import { cardArt } from "../lib/art.js";
import { h, set } from "../lib/dom.js";
import { cardName, t } from "../lib/words.js";

const TOUCH = 30; // the narrowest strip of a card, in pixels, that a finger can still hit
const LIFT = 12;

/** @param {(card: string) => void} play */
export function handOfCards(play) {
	const el = h("div", { class: "hand", role: "toolbar", "aria-label": t("table.hand") });
	/** @type {Map<string, HTMLElement>} */
	let held = new Map();
	let decision = 0;
	/** @type {HTMLElement | undefined} the one card that Tab stops at */
	let chosen;
	/** @param {HTMLElement | undefined} card */
	function choose(card) {
		chosen = card;
		for (const other of held.values()) other.tabIndex = other === card ? 0 : -1;
	}
	el.addEventListener("focusin", ({ target }) =>
		choose([...held.values()].find((card) => card === target) ?? chosen),
	);
	new ResizeObserver(() => spread(el, [...held.values()])).observe(el);

	/** @param {string} card */
	const node = (card) =>
		h(
			"button",
			{ type: "button", "data-card": card, "aria-label": cardName(card), onclick: () => play(card) },
			cardArt(card),
		);

	return {
		el,
		focus: () => chosen?.focus(),
		/** @param {View} view */
		update({ hand = [], playable = [], drawn, step, hint }) {
			const before = held;
			const focused = el.contains(document.activeElement);
			const place = [...before.values()].indexOf(/** @type {HTMLElement} */ (chosen));
			held = new Map();
			hand.forEach((card, place) => {
				const key = `${card}.${place - hand.indexOf(card)}`;
				const open = playable.includes(card) && (!drawn || place === hand.lastIndexOf(card));
				held.set(
					key,
					set(before.get(key) ?? node(card), {
						"aria-disabled": !open,
						"data-hint": open && hint?.card === card,
					}),
				);
			});
			for (const [key, card] of before) if (!held.has(key)) card.remove();
			const cards = [...held.values()];
			cards.forEach((card, place) => {
				if (el.children[place] !== card) el.insertBefore(card, el.children[place] ?? null);
			});
			spread(el, cards);
			// A new decision starts from a playable card; otherwise the choice stays where it was.
			const stays = chosen?.isConnected ? chosen : cards[Math.max(0, Math.min(place, cards.length - 1))];
			const open = cards.filter((card) => card.getAttribute("aria-disabled") === "false");
			choose(step === decision || !open.length || (stays && open.includes(stays)) ? stays : open[0]);
			decision = step;
			if (focused) chosen?.focus();
		},
	};
}

/** The fewest rows in which every card shows its corner. @param {HTMLElement} el @param {HTMLElement[]} cards */
function spread(el, cards) {
	const across = el.clientWidth - 12;
	const down = el.clientHeight - LIFT - 8;
	let rows = 0;
	let width, each, step;
	do {
		rows++;
		width = Math.max(50, Math.min(112, across / 4.2, down / (1.4 + 0.85 * (rows - 1))));
		each = Math.ceil(cards.length / rows);
		step = Math.min(width + 6, (across - width) / Math.max(1, each - 1));
	} while (each > 1 && step < Math.max(TOUCH, width * 0.48));
	const drop = Math.max(TOUCH + LIFT, Math.min(width * 0.85, (down - width * 1.4) / (rows - 1 || 1)));
	const top = LIFT + 4 + Math.max(0, (down - width * 1.4 - drop * (rows - 1)) / 2);
	el.style.setProperty("--card", `${width}px`);
	cards.forEach((card, place) => {
		const row = Math.floor(place / each);
		const inRow = Math.min(each, cards.length - row * each);
		const left = 6 + (across - width - step * (inRow - 1)) / 2;
		card.style.left = `${left + step * (place % each)}px`;
		card.style.top = `${top + drop * row}px`;
	});
}
