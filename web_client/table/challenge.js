// A Wild Draw Four that can be challenged: the question, then the verdict and the hand that it reveals.
import { iconButton, smallCard } from "../lib/art.js";
import { button, fill, h, set } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { sudden } from "../lib/taps.js";
import { cardName, t } from "../lib/words.js";

const READING_MS = 8000;

/** @param {import("./moves.js").Moves} act */
export function challengePanel(act) {
	const el = h("div", { class: "asking", role: "group", hidden: true });
	let step = 0;
	let revealing = false;
	let timer = 0;

	function dismiss() {
		if (!revealing) return;
		if (el.contains(document.activeElement)) el.closest("main")?.focus();
		el.hidden = true;
	}

	/** @param {string} title @param {string} spoken @param {HTMLElement[]} content */
	function open(title, spoken, ...content) {
		fill(set(el, { "aria-label": title, hidden: false }), h("h2", { tabindex: -1 }, title), ...content);
		announce(`${title} ${spoken}`);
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
				hint,
			},
			events,
		) {
			// A revealed hand stays until it can have been read, however fast the others move.
			const played = events.some(({ type, seat }) => type === "play" && seat === you);
			if (result || (now !== step && (!revealing || played))) el.hidden = true;
			if (hint?.move === "challenge") el.querySelector("button")?.focus();
			if (now === step) return;
			step = now;
			if (can?.includes("challenge")) {
				revealing = false;
				sudden(el);
				const stakes = t("challenge.stakes", { right: penalty, wrong: wrong_challenge });
				open(
					t(`challenge.${suspect_color}`, { name: seats[suspect].name }),
					stakes,
					h("p", "quiet", stakes),
					h(
						"div",
						"row",
						button(t("challenge.title"), act.challenge, "main"),
						button(t("table.take", { count: penalty }), act.draw),
					),
				);
			} else if (shown && events.some(({ type }) => type === "challenged")) {
				revealing = true;
				const slots = {
					name: seats[shown.seat]?.name,
					cards: shown.hand.map(cardName),
					count: events.find(({ type }) => type === "took")?.count,
				};
				open(
					t(events.some(({ guilty }) => guilty) ? "challenge.right" : "challenge.wrong", slots),
					t("challenge.heldCards", slots),
					h(
						"div",
						"row shown",
						h("span", {}, ...shown.hand.map(smallCard)),
						iconButton("close", t("close"), dismiss),
					),
				);
				clearTimeout(timer);
				timer = setTimeout(dismiss, READING_MS);
			}
		},
	};
}
