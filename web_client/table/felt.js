// The middle of the table: the players around it, the piles, the colour and the direction.
import { cardArt, shape } from "../lib/art.js";
import { fill, h, refresh, set, svg, write } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { topCard } from "./narration.js";
import { seatPlate } from "./seat.js";

// Which places the other players take, clockwise from the viewer.
const PLACES = [[], ["far"], ["left", "right"], ["left", "far", "right"]];

/** @param {() => void} draw */
export function felt(draw) {
	const plates = Object.fromEntries(
		["near", "left", "far", "right"].map((place) => [place, seatPlate(place)]),
	);
	const count = h("span", "left-in-pile");
	const pile = h("button", { type: "button", class: "pile", onclick: draw }, cardArt(), count);
	const top = h("div", { class: "top", role: "img" });
	const penalty = h("b", "stack-size");
	const color = h("p", "in-force");
	const arrows = [0, 90, 180, 270].map((turn) =>
		svg("path", { d: "M58 2.7A48 48 0 0 1 94 31m-4.8-2l4.8 2 1.6-5", transform: `rotate(${turn} 50 50)` }),
	);
	const direction = svg("svg", { class: "direction", role: "img", viewBox: "-2 -2 104 104" }, ...arrows);
	const middle = h("div", "middle", direction, h("div", "piles", pile, top, penalty), color);
	const el = h("div", "felt", plates.left.el, plates.far.el, plates.right.el, middle);
	let onTop = "";
	return {
		el,
		near: plates.near.el,
		/** @param {View} view */
		update(view) {
			const seats = Object.keys(view.seats).map(Number);
			const near = view.you ?? seats[0];
			const others = [1, 2, 3].map((n) => (near + n) % 4).filter((seat) => seats.includes(seat));
			for (const [place, plate] of Object.entries(plates)) {
				plate.show(view, place === "near" ? near : others[PLACES[others.length].indexOf(place)]);
			}
			const { top: card = "", color: inForce = "r" } = view;
			set(pile, {
				"aria-label": t("table.pile", { count: view.pile }),
				"aria-disabled": !view.can?.includes("draw"),
			});
			write(count, `${view.pile}`);
			set(top, { "aria-label": topCard(view), "data-card": card });
			if (card !== onTop) fill(top, onTop && cardArt(onTop), cardArt(card));
			onTop = card;
			refresh(penalty, view.penalty, () => [!!view.penalty && h("span", "pop penalty", `+${view.penalty}`)]);
			refresh(color, inForce, () => [shape(inForce), t(`color.${inForce}`)]);
			set(direction, {
				"aria-label": view.direction === 1 ? t("table.clockwise") : t("table.anticlockwise"),
				"data-way": view.direction,
			});
		},
	};
}
