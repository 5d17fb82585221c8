// A Wild Draw Four that can be challenged: the question, and then the hand that it reveals.
import { smallCard } from "../lib/art.js";
import { button, fill, h, set } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { sudden } from "../lib/taps.js";
import { cardName, t } from "../lib/words.js";

/** @param {import("./moves.js").Moves} act */
export function challengePanel(act) {
	const el = h("div", { class: "picker asking", role: "group", hidden: true });
	let step = 0;
	let revealing = false;

	function dismiss() {
		if (!revealing) return;
		if (el.contains(document.activeElement)) el.closest("main")?.focus();
		el.hidden = true;
	}

	/** @param {string} title @param {string} spoken @param {HTMLElement[]} content */
	function open(title, spoken, ...content) {
		fill(set(el, { "aria-label": title, hidden: false }), h("h2", { tabindex: -1 }, title), ...content);
		announce(spoken);
		el.querySelector("h2")?.focus();
	}

	return {
		el,
		dismiss,
		/** @param {View} view @param {GameEvent[]} events */
		update(
			{
				can,
				seats,
				suspect = 0,
				suspect_color = "r",
				penalty,
				wrong_challenge,
				shown,
				result,
				you,
				step: now,
			},
			events,
		) {
			// A revealed hand stays until it has been read, however fast the others move.
			if (result || (now !== step && (!revealing || events.some((e) => e.type === "play" && e.seat === you))))
				el.hidden = true;
			if (now === step) return;
			step = now;
			if (can?.includes("challenge")) {
				revealing = false;
				sudden(el);
				const answers = h(
					"div",
					"row",
					button(t("challenge.title"), act.challenge, "main"),
					button(t("table.take", { count: penalty }), act.draw),
				);
				const question = t(`challenge.${suspect_color}`, { name: seats[suspect].name });
				const stakes = t("challenge.stakes", { right: penalty, wrong: wrong_challenge });
				open(question, `${question} ${stakes}`, h("p", "quiet", stakes), answers);
			} else if (shown) {
				revealing = true;
				const cards = h("div", "row", ...shown.hand.map(smallCard), button(t("close"), dismiss));
				const slots = { name: seats[shown.seat]?.name, cards: shown.hand.map(cardName) };
				open(t("challenge.held", slots), t("challenge.heldCards", slots), cards);
			}
		},
	};
}
