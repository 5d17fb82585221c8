import { smallCard } from "./art.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { guideWords, keyWords, words } from "./words.js";

/** @param {string[]} line */
const illustrated = ([cards, text]) =>
	h("p", "lesson", cards && h("span", {}, ...cards.split(" ").map(smallCard)), text);

/** @param {Rules} [rules] this table's, if there is a table */
export function showGuide(rules) {
	const topics = Object.entries(guideWords(rules)).filter(([, lines]) => lines.length);
	dialog(words.guide, ...topics.flatMap(([title, lines]) => [h("h3", {}, title), ...lines.map(illustrated)]));
}

export function showKeys() {
	dialog(
		words.keys,
		h("dl", {}, ...keyWords.flatMap(([key, does]) => [h("dt", {}, does), h("dd", {}, h("kbd", {}, key))])),
	);
}
