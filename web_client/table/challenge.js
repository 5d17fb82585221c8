// A Wild Draw Four that can be challenged: the question, then the verdict and the hand that it reveals.
import { iconButton, smallCard } from "../lib/art.js";
import { button, h, patch, set } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { sudden } from "../lib/taps.js";
import { cardName, t } from "../lib/words.js";
import { showPanel } from "./panel.js";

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
		showPanel(el, "challenge", false);
	}

	/** @param {string} title @param {HTMLElement[]} content */
	const draw = (title, ...content) =>
		patch(set(el, { "aria-label": title }), h("h2", { tabindex: -1 }, title), ...content);

	/** @param {string} spoken what is read out after the title */
	function open(spoken) {
		showPanel(el, "challenge", true);
		announce(`${el.getAttribute("aria-label")} ${spoken}`);
		el.querySelector("h2")?.focus();
	}

	/** @param {View} view @param {boolean} isNew */
	function ask({ seats, suspect = 0, suspect_color = "r", penalty, wrong_challenge }, isNew) {
		const stakes = t("challenge.stakes", { right: penalty, wrong: wrong_challenge });
		draw(
			t(`challenge.${suspect_color}`, { name: seats[suspect].name }),
			h("p", "quiet", stakes),
			h(
				"div",
				"row",
				button(t("challenge.title"), act.challenge, "main"),
				button(t("table.take", { count: penalty }), act.draw),
			),
		);
		if (!isNew) return;
		revealing = false;
		sudden(el);
		open(stakes);
	}

	/** @param {Wire.Shown} shown @param {View} view @param {GameEvent[]} events */
	function reveal({ seat, hand }, { seats }, events) {
		const slots = {
			name: seats[seat]?.name,
			cards: hand.map(cardName),
			count: events.find(({ type }) => type === "took")?.count,
		};
		draw(
			t(events.some(({ guilty }) => guilty) ? "challenge.right" : "challenge.wrong", slots),
			h("div", "row shown", h("span", {}, ...hand.map(smallCard)), iconButton("close", t("close"), dismiss)),
		);
		revealing = true;
		open(t("challenge.heldCards", slots));
		clearTimeout(timer);
		timer = setTimeout(dismiss, READING_MS);
	}

	return {
		el,
		dismiss,
		/** @param {View} view @param {GameEvent[]} events */
		update(view, events) {
			const { can, shown, result, you, hint } = view;
			const moved = view.step !== step;
			step = view.step;
			// A revealed hand stays until it can have been read, however fast the others move.
			const played = events.some(({ type, seat }) => type === "play" && seat === you);
			if (result || (moved && (!revealing || played))) showPanel(el, "challenge", false);
			if (hint?.move === "challenge") el.querySelector("button")?.focus();
			if (can?.includes("challenge")) ask(view, moved);
			else if (moved && shown && events.some(({ type }) => type === "challenged"))
				reveal(shown, view, events);
		},
	};
}
