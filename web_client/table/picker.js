// A question that comes with a card. Nothing is sent until it is answered, so closing it costs nothing.
import { COLORS, shape } from "../lib/art.js";
import { button, fill, h, set } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @typedef {ReturnType<typeof picker>} Picker */

export function picker() {
	const el = h("div", { class: "picker", role: "group", hidden: true });
	/** @type {HTMLElement | null} */
	let opener = null;
	let step = 0;

	function close() {
		if (el.contains(document.activeElement)) opener?.focus();
		el.hidden = true;
	}

	/** @param {string} title @param {HTMLElement[]} choices */
	function open(title, choices) {
		opener = /** @type {HTMLElement} */ (document.activeElement);
		fill(el, h("h2", {}, title), h("div", "choices", ...choices), button(t("cancel"), close, "bare"));
		set(el, { "aria-label": title, hidden: false });
		choices[0].focus();
	}

	/** @param {Node} art @param {string} label @param {string} kind @param {() => void} then */
	function choice(art, label, kind, then) {
		const onclick = () => {
			close();
			then();
		};
		return h("button", { type: "button", class: `choice ${kind}`, onclick }, art, h("bdi", {}, label));
	}

	return {
		el,
		close,
		/** @param {string} kind */
		pick: (kind) =>
			el.hidden || /** @type {HTMLElement | null} */ (el.querySelector(`.choice.${kind}`))?.click(),
		/** @param {(color: Color) => void} then */
		color: (then) =>
			open(
				t("table.pickColor"),
				COLORS.map((c) => choice(shape(c), t(`color.${c}`), c, () => then(c))),
			),
		/** @param {View} view @param {(seat: number) => void} then */
		seat({ seats, you }, then) {
			const others = Object.entries(seats).filter(([seat]) => +seat !== you);
			open(
				t("table.pickSeat"),
				others.map(([seat, who]) =>
					choice(h("span", {}, t("cards", { count: who.cards })), who.name, "", () => then(+seat)),
				),
			);
		},
		/** @param {View} view */
		update(view) {
			if (view.step !== step) close();
			step = view.step;
		},
	};
}
