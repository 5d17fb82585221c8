import { smallCard } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { fairWords, guideWords, keyWords, words } from "../lib/words.js";

/** @param {string[]} line */
const illustrated = ([cards, text]) =>
	h("p", "lesson", cards && h("span", {}, ...cards.split(" ").map(smallCard)), text);

/** @param {Rules} [rules] this table's, if there is a table */
export function showGuide(rules) {
	const topics = Object.entries(guideWords(rules)).filter(([, lines]) => lines.length);
	dialog(words.guide, ...topics.flatMap(([title, lines]) => [h("h3", {}, title), ...lines.map(illustrated)]));
}

/** @param {string} [commitment] @param {string} [seed] */
export function showFairness(commitment, seed) {
	/** @param {string} label @param {string} [hex] */
	const figure = (label, hex) => hex && h("p", "quiet", label, h("code", {}, hex));
	dialog(
		words.fair,
		figure(words.commitment, commitment),
		figure(words.seed, seed),
		...fairWords.map((text) => h("p", {}, text)),
	);
}

/** It opens in a tab of its own, so the seat is kept. @param {string} id @param {string} label */
export const replayLink = (id, label) =>
	h("a", { class: "button", href: `?replay=${id}`, target: "_blank" }, label);

export function showKeys() {
	dialog(
		words.keys,
		h("dl", {}, ...keyWords.flatMap(([key, does]) => [h("dt", {}, does), h("dd", {}, h("kbd", {}, key))])),
	);
}
