// A question that comes with a card. Nothing is sent until it is answered, so closing it costs nothing.
import { COLORS, shape } from "../lib/art.js";
import { button, fill, h, set, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { t } from "../lib/words.js";
import { onMySide } from "./teams.js";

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

	/** @param {string} title @param {HTMLElement[]} choices @param {number} advised */
	function open(title, choices, advised) {
		opener = /** @type {HTMLElement} */ (document.activeElement);
		fill(el, h("h2", {}, title), h("div", "choices", ...choices), button(t("cancel"), close, "bare"));
		set(el, { "aria-label": title, hidden: false });
		if (advised >= 0) choices[advised].dataset.hint = "true";
		choices[Math.max(0, advised)].focus();
	}

	/** @param {Node} art @param {string | HTMLElement[]} label @param {string} kind @param {() => void} then */
	function choice(art, label, kind, then) {
		const onclick = () => {
			close();
			then();
		};
		return h("button", { type: "button", class: `choice ${kind}`, onclick }, art, ...[label].flat());
	}

	return {
		el,
		close,
		/** @param {string} kind */
		pick: (kind) =>
			el.hidden || /** @type {HTMLElement | null} */ (el.querySelector(`.choice.${kind}`))?.click(),
		/** @param {(color: Color) => void} then @param {Color} [advised] */
		color: (then, advised) =>
			open(
				t("table.pickColor"),
				COLORS.map((c) => choice(shape(c), t(`color.${c}`), c, () => then(c))),
				advised ? COLORS.indexOf(advised) : -1,
			),
		/** @param {View} view @param {(seat: number) => void} then @param {number} [advised] */
		seat(view, then, advised) {
			const others = Object.entries(view.seats).filter(([seat]) => +seat !== view.you);
			open(
				t("table.pickSeat"),
				others.map(([seat, who]) =>
					choice(
						portrait(who),
						[
							typed(who.name, "name"),
							h("small", {}, t("cards", { count: who.cards })),
							...(onMySide(view, +seat) ? [h("small", {}, t("team.partner"))] : []),
						],
						"",
						() => then(+seat),
					),
				),
				others.findIndex(([seat]) => +seat === advised),
			);
		},
		/** @param {View} view */
		update(view) {
			if (view.step !== step) close();
			step = view.step;
		},
	};
}
