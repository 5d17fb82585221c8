// A question that comes with a card. Nothing is sent until it is answered, so closing it costs nothing.
import { COLORS, shape } from "../lib/art.js";
import { button, fittedName, h, patch, set } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { t } from "../lib/words.js";
import { showPanel } from "./panel.js";
import { sound } from "./sound.js";
import { sayAloud } from "./speech.js";
import { onMySide } from "./teams.js";

/** @typedef {ReturnType<typeof picker>} Picker */

export function picker() {
	const el = h("div", { class: "picker", role: "group", hidden: true });
	/** @type {HTMLElement | null} */
	let opener = null;
	let step = 0;
	/** @type {{title: string, choices(view: View): HTMLElement[], cards?: () => HTMLElement} | undefined} */
	let question;

	function close() {
		if (el.contains(document.activeElement)) opener?.focus();
		showPanel(el, "picker", false);
		question = undefined;
	}

	/** @param {View} view */
	function draw(view) {
		if (!question) return;
		const { title, choices, cards } = question;
		el.classList.toggle("of-several", !!cards);
		patch(
			set(el, { "aria-label": title }),
			h("h2", {}, title),
			cards?.(),
			h("div", "choices", ...choices(view)),
			button(t("cancel"), close, "bare"),
		);
	}

	/** @param {View} view @param {string} title @param {(view: View) => HTMLElement[]} choices
	 * @param {() => HTMLElement} [cards] shown above the choices */
	function open(view, title, choices, cards) {
		opener = /** @type {HTMLElement} */ (document.activeElement);
		question = { title, choices, cards };
		draw(view);
		showPanel(el, "picker", true);
		/** @type {HTMLElement} */ (el.querySelector("[data-hint]") ?? el.querySelector(".choice")).focus();
	}

	/** @template T @param {T} answer @param {(answer: T) => void} then @param {T | undefined} advised @param {import("../lib/dom.js").Child[]} content */
	function choice(answer, then, advised, ...content) {
		const onclick = () => {
			close();
			then(answer);
		};
		const kind = typeof answer === "string" ? answer : "";
		return h(
			"button",
			{ key: answer, type: "button", class: `choice ${kind}`, "data-hint": answer === advised, onclick },
			...content,
		);
	}

	return {
		el,
		open,
		close,
		choice,
		/** @param {string} kind */
		pick: (kind) =>
			el.hidden || /** @type {HTMLElement | null} */ (el.querySelector(`.choice.${kind}`))?.click(),
		/** @param {View} view @param {(color: Color) => void} then @param {Color} [advised] */
		color(view, then, advised) {
			sound("pickColor");
			sayAloud(t("table.pickColor"));
			open(view, t("table.pickColor"), () =>
				COLORS.map((c) => choice(c, then, advised, shape(c), t(`color.${c}`))),
			);
		},
		/** @param {View} view @param {(seat: number) => void} then @param {number} [advised] */
		seat: (view, then, advised) =>
			open(view, t("table.pickSeat"), (now) =>
				Object.entries(now.seats)
					.filter(([seat]) => +seat !== now.you)
					.map(([seat, who]) =>
						choice(
							+seat,
							then,
							advised,
							portrait(who),
							fittedName(who.name),
							h("small", {}, t("cards", { count: who.cards })),
							onMySide(now, +seat) && h("small", {}, t("team.partner")),
						),
					),
			),
		/** @param {View} view */
		update(view) {
			if (view.step !== step) close();
			step = view.step;
			draw(view);
		},
	};
}
