// The middle of the table: the players around it, the piles, the colour and the direction.
import { cardArt, shape } from "../lib/art.js";
import { h, patch, set, svg, write } from "../lib/dom.js";
import { number, t } from "../lib/words.js";
import { topCard } from "./narration.js";
import { seatPlate } from "./seat.js";

// Which places the other players take, clockwise from the viewer.
const PLACES = [[], ["far"], ["left", "right"], ["left", "far", "right"]];
const DISCARDS_SHOWN = 4;

/** @typedef {ReturnType<typeof felt>} Felt */

/** @param {(event: MouseEvent) => void} draw @param {(seat: number) => void} [onCatch] */
export function felt(draw, onCatch) {
	const plates = Object.fromEntries(
		["near", "left", "far", "right"].map((place) => [place, seatPlate(place, onCatch)]),
	);
	const count = h("span", "left-in-pile");
	const pile = h("button", { type: "button", class: "pile", onclick: draw }, cardArt(), count);
	const top = h("div", { class: "top", role: "img" });
	const penalty = h("b", "stack-size");
	const color = h("p", "in-force");
	const arrow = () =>
		svg(
			"svg",
			{ viewBox: "0 0 60 12", "aria-hidden": true },
			svg("path", { d: "M3 10Q30-4 57 10m-3.5-5.5L57 10l-6.5.5" }),
		);
	const direction = h("div", { class: "direction", role: "img" }, arrow(), arrow());
	const middle = h("div", "middle", direction, h("div", "piles", pile, top, penalty), color);
	const cloth = h("div", "cloth");
	const el = h(
		"div",
		{ class: "felt", dir: "ltr" },
		cloth,
		middle,
		plates.left.el,
		plates.far.el,
		plates.right.el,
	);
	// Safari 15 has no container units.
	new ResizeObserver(([{ contentRect: box }]) =>
		middle.style.setProperty("--unit", `${Math.min(box.width, box.height, 420) / 100}px`),
	).observe(middle);
	let [step, turns] = [0, 0];

	/** @param {string} card @param {boolean} fresh the first of a round */
	function discard(card, fresh) {
		if (fresh) top.replaceChildren();
		const node = h("span", {}, cardArt(card));
		node.style.rotate = `${[4, -7, 9, -3, 6, -10][turns % 6]}deg`;
		top.append(node);
		if (top.childElementCount > DISCARDS_SHOWN) top.firstChild?.remove();
	}

	return {
		el,
		top,
		near: plates.near.el,
		/** @param {number} seat */
		plate: (seat) => Object.values(plates).find((plate) => plate.el.dataset.seat === `${seat}`),
		/** @param {View} view @param {GameEvent[]} events */
		update(view, events) {
			const seats = Object.keys(view.seats).map(Number);
			const near = view.you ?? seats[0];
			const others = [1, 2, 3].map((n) => (near + n) % 4).filter((seat) => seats.includes(seat));
			for (const [place, plate] of Object.entries(plates)) {
				const seat = place === "near" ? near : others[PLACES[others.length].indexOf(place)];
				plate.show(view, seat, seats.length > 2 && seat === view.next);
			}
			if (view.step !== step) turns++;
			step = view.step;
			const { top: card = "", color: inForce } = view;
			// On the whole table, a change of colour would restyle every card and face.
			for (const tinted of [cloth, direction, color]) set(tinted, { "data-color": inForce ?? "" });
			const happened = (/** @type {string} */ kind) => events.some(({ type }) => type === kind);
			if (card !== top.dataset.card || happened("play")) discard(card, !happened("play"));
			if (card[0] === "W" && top.lastElementChild) set(top.lastElementChild, { "data-color": inForce ?? "" });
			set(pile, {
				"aria-label": t("table.pile", { count: view.pile }),
				"aria-disabled": !view.can?.includes("draw"),
			});
			pile.classList.toggle("wanted", !!view.can?.includes("draw") && !view.playable);
			write(count, number(view.pile ?? 0));
			set(top, { "aria-label": topCard(view), "data-card": card });
			patch(penalty, !!view.penalty && h("span", { key: view.penalty }, `+${view.penalty}`)); // each new size pops
			penalty.style.setProperty("--size", `${Math.min(12, view.penalty ?? 0)}`);
			patch(color, inForce && shape(inForce), t(inForce ? `color.${inForce}` : "table.anyColor"));
			set(direction, {
				"aria-label": t(view.direction === 1 ? "table.clockwise" : "table.anticlockwise"),
				"data-way": view.direction,
			});
		},
	};
}
