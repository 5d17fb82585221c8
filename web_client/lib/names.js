// What the page can say of a name before the server has seen it.
import { t } from "./words.js";

const NAME_LETTERS = 20;

/** As a reader counts them, where the browser can. @param {string} text */
const letters = (text) =>
	[...(Intl.Segmenter ? new Intl.Segmenter().segment(text) : text.replace(/\p{M}/gu, ""))].length;

/** Why this cannot be a name, or nothing. @param {string} name */
export function nameProblem(name) {
	if (!name) return t("entry.needName");
	return letters(name) > NAME_LETTERS ? t("name.tooLong", { most: NAME_LETTERS }) : "";
}
