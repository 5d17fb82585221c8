// The moves of my last round that had a clearly better choice.
import { shape, smallCard } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, fill, h } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { cardName, t } from "../lib/words.js";
import { get } from "../net/api.js";
import { cardsPlayed, reason } from "../table/advice.js";
import { topCard } from "../table/narration.js";

/** @param {Wire.Choice} choice @param {Wire.Review["names"]} names */
function choiceText({ move, card, color, target, also }, names) {
	if (!card) return t(move === "keep" ? "table.keep" : "table.draw");
	if (color) return t("review.withColor", { card: cardName(card), color: t(`color.${color}`) });
	return target === undefined
		? cardsPlayed(card, also)
		: t("review.withSwap", { card: cardsPlayed(card, also), name: names[target] });
}

/** The others, in the order of play. @param {Wire.Lesson} lesson @param {Wire.Review["names"]} names */
function others({ order, counts, direction, partner }, names) {
	const rows = order.map((seat) =>
		h(
			"li",
			{},
			t("review.holds", { name: names[seat], count: counts[seat] }),
			seat === partner && h("small", {}, t("team.partner")),
		),
	);
	const way = t(direction > 0 ? "review.clockwise" : "review.anticlockwise");
	return h("div", "others quiet", order.length > 1 && h("p", {}, way), h("ol", {}, ...rows));
}

/** @param {Wire.Lesson} lesson @param {Wire.Review["names"]} names @param {string} replay */
function lessonCard(lesson, names, replay) {
	const { move, hand, top, color, played, better } = lesson;
	/** @param {"played" | "better"} kind @param {Wire.Choice} choice @param {string} [why] */
	const side = (kind, choice, why) =>
		h(
			"p",
			kind,
			h("small", {}, t(`review.${kind}`)),
			h("b", {}, choiceText(choice, names)),
			why && h("span", {}, why),
		);
	const why = reason(lesson, (seat) => names[seat]);
	const advised = [better.card, ...(better.also ?? [])];
	const cards = hand.map((card, place) => {
		const el = smallCard(card);
		if (place - hand.indexOf(card) < advised.filter((one) => one === card).length)
			el.classList.add("advised");
		return el;
	});
	return h(
		"li",
		{},
		h(
			"h3",
			{},
			h("a", { href: `?replay=${replay}&move=${move}`, target: "_blank" }, t("review.move", { move })),
		),
		h(
			"div",
			"position",
			h(
				"span",
				{ class: "on-top", role: "img", "aria-label": topCard({ top, color: color ?? undefined }) },
				smallCard(top),
				top[0] === "W" && color && shape(color),
			),
			h("span", { role: "group", "aria-label": t("table.hand") }, ...cards),
		),
		others(lesson, names),
		h("div", "compared", side("played", played), side("better", better, why)),
	);
}

/** @param {string} replay @param {number} seat */
export function showReview(replay, seat) {
	const el = h("div", { class: "review stack", tabindex: -1 });
	dialog(t("review.title"), el);
	return load(el, replay, seat);
}

/** @param {HTMLElement} el @param {string} replay @param {number} seat */
async function load(el, replay, seat) {
	fill(el, h("p", "quiet", t("loading")));
	/** @type {Wire.Review | undefined} */
	const review = await get(`replay/review?id=${replay}&seat=${seat}`).catch(() => undefined);
	const again = () => {
		el.focus(); // the button is about to go
		load(el, replay, seat);
	};
	if (!review) return fill(el, h("p", { role: "alert" }, t("net.failed")), button(t("retry"), again));
	const { moves, names, judged } = review;
	const praise = t(judged ? "review.wellPlayed" : "review.nothingToJudge");
	fill(
		el,
		moves.length
			? h("ol", "stack", ...moves.map((lesson) => lessonCard(lesson, names, replay)))
			: h("p", "praise", praise),
		h("p", "quiet", t("review.basis")),
	);
	if (!moves.length) announce(praise);
}
