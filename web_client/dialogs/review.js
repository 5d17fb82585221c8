// The moves of my last round that had a clearly better choice.
import { shape, smallCard } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { cardName, maybe, t } from "../lib/words.js";
import { get } from "../net/api.js";
import { topCard } from "../table/narration.js";

/** @param {Wire.Choice} choice @param {Wire.Review["names"]} names */
function choiceText({ move, card, color, target }, names) {
	if (!card) return t(move === "keep" ? "table.keep" : "table.draw");
	if (color) return t("review.withColor", { card: cardName(card), color: t(`color.${color}`) });
	return target === undefined
		? cardName(card)
		: t("review.withSwap", { card: cardName(card), name: names[target] });
}

/** @param {Wire.Lesson} lesson @param {Wire.Review["names"]} names */
function lessonCard({ move, hand, top, color, counts, played, better, why }, names) {
	/** @param {"played" | "better"} kind @param {Wire.Choice} choice */
	const side = (kind, choice) =>
		h("p", kind, h("small", {}, t(`review.${kind}`)), h("b", {}, choiceText(choice, names)));
	const cards = hand.map((card, place) => {
		const el = smallCard(card);
		if (card === better.card && hand.indexOf(card) === place) el.classList.add("advised");
		return el;
	});
	const held = Object.entries(counts).map(([seat, count]) => t("review.holds", { name: names[seat], count }));
	return h(
		"li",
		{},
		h("h3", {}, t("review.move", { move })),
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
		h("p", "quiet", held.join(" ")),
		h("div", "compared", side("played", played), side("better", better)),
		h("p", {}, maybe(`why.${why}`)),
	);
}

/** @param {string} replay @param {number} seat */
export async function showReview(replay, seat) {
	const el = h("div", "review stack", h("p", "quiet", t("loading")));
	dialog(t("review.title"), el);
	/** @type {Wire.Review | undefined} */
	const review = await get(`replay/review?id=${replay}&seat=${seat}`).catch(() => undefined);
	if (!review) return fill(el, h("p", { role: "alert" }, t("net.failed")));
	const { moves, names, judged } = review;
	const praise = t(judged ? "review.wellPlayed" : "review.nothingToJudge");
	fill(
		el,
		moves.length
			? h("ol", "stack", ...moves.map((lesson) => lessonCard(lesson, names)))
			: h("p", "praise", praise),
		h("p", "quiet", t("review.basis")),
	);
	if (!moves.length) announce(praise);
}
