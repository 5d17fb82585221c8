// Playing several cards at once. A tap on a card still plays it alone: this is the other way in.
// The view's `companions` say which cards may lead, and which may follow each of them.
import { cardArt, icon, shape } from "../lib/art.js";
import { h, patch, set } from "../lib/dom.js";
import { cardName, t } from "../lib/words.js";

const MOST_DRAWN = 4; // cards on a button
const MOST_WITH_WORDS = 2; // buttons: more leave a phone no room for their label

/** Each set of cards that can go together, once. @param {View} view */
function setsOf({ companions, hand = [] }) {
	const sets = Object.entries(companions ?? {}).map(([card, others]) =>
		hand.filter((one) => one === card || others.includes(one)),
	);
	return sets.filter((cards, at) => sets.findIndex((other) => other[0] === cards[0]) === at);
}

/** An order in which `cards` can land that ends on `top`, if there is one. @param {View} view @param {string[]} cards @param {string} top */
function endingOn({ companions }, cards, top) {
	const under = cards.filter((_, at) => at !== cards.indexOf(top));
	const first = under.findIndex((card) => companions?.[card]);
	return first < 0 ? undefined : [...under.splice(first, 1), ...under, top];
}

/**
 * Make the buttons that appear above the hand while cards can go together, one for each set.
 * @param {import("./moves.js").Moves} act @param {import("./picker.js").Picker} picker
 * @param {import("./hand.js").Hand} hand
 */
export function together(act, picker, hand) {
	const el = h("div", { class: "together", hidden: true });

	/** @param {string[]} cards in the order in which they land */
	function play(cards) {
		const held = [...hand.el.querySelectorAll("button")];
		const nodeOf = (/** @type {string} */ card) => held.findIndex((node) => node.dataset.card === card);
		act.playAll(
			cards,
			cards.flatMap((card) => held.splice(nodeOf(card), 1)),
		);
	}

	/** Ask which of `cards` go, and which lands on top. All of them go unless they are tapped. @param {View} view @param {string[]} cards */
	function ask(view, cards) {
		const { hint } = view;
		const advised = hint?.also && cards.includes(hint.also[0]) ? [hint.card, ...hint.also] : undefined;
		const going = cards.map(
			(card, at) => !advised || at - cards.indexOf(card) < advised.filter((one) => one === card).length,
		);
		/** @param {string} card @param {number} at */
		function toggle(card, at) {
			const onclick = () => {
				going[at] = !going[at];
				picker.update(view);
			};
			const attrs = { type: "button", "aria-label": cardName(card), "aria-pressed": going[at], onclick };
			return h("button", attrs, cardArt(card), icon("yes"));
		}
		function choices() {
			const chosen = cards.filter((_, at) => going[at]);
			const buttons = [...new Set(chosen)].flatMap((top) => {
				const order = endingOn(view, chosen, top);
				if (!order) return [];
				const color = /** @type {Color} */ (top[0]);
				const label = t("together.onTop", { color: t(`color.${color}`) });
				return picker.choice(color, () => play(order), advised?.at(-1)?.[0], shape(color), label);
			});
			return buttons.length ? buttons : [h("p", { role: "status" }, t("together.chooseMore"))];
		}
		hand.focus(); // the focus returns there, because this button goes with the turn
		picker.open(view, t("together.title"), choices, () =>
			h("div", { class: "going", role: "group", "aria-label": t("together.which") }, ...cards.map(toggle)),
		);
	}

	return {
		el,
		/** Open the only set, or else go to the first one's button. */
		open() {
			const [first, second] = el.querySelectorAll("button");
			if (second) first.focus();
			else first?.click();
		},
		/** @param {View} view */
		update(view) {
			const sets = setsOf(view);
			if (!sets.length && el.contains(document.activeElement)) hand.focus();
			patch(
				set(el, { hidden: !sets.length }),
				...sets.map((cards) =>
					h(
						"button",
						{
							key: cards[0],
							type: "button",
							class: "button",
							"aria-label": t("together.these", { cards: cards.map(cardName) }),
							"data-hint": cards.includes(view.hint?.also?.[0] ?? ""),
							onclick: () => ask(view, cards),
						},
						h(
							"span",
							{ class: "fan", dir: "ltr" },
							...cards.slice(0, MOST_DRAWN).map((card) => cardArt(card)),
						),
						sets.length <= MOST_WITH_WORDS && cards === sets.at(-1) && t("together.title"),
					),
				),
			);
		},
	};
}
