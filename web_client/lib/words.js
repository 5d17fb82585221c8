// From a key of the catalogue, and values for its slots, to a text.
import catalogue from "../locales/en.js";
import { site } from "./site.js";

/** @typedef {keyof typeof catalogue} Key */
/** @typedef {Record<string, string | number | string[] | undefined>} Slots */

const LANGUAGE = "en";
const plurals = new Intl.PluralRules(LANGUAGE);
const numbers = new Intl.NumberFormat(LANGUAGE);
const lists = new Intl.ListFormat(LANGUAGE, { style: "narrow" });

/** These slots hold what players typed, which keeps its own direction whatever its script. */
const TYPED = ["name", "other", "names", "text"];

/** @param {Key} key @param {Slots} [slots] */
export function t(key, slots = {}) {
	/** @type {string | Record<string, string>} */
	const forms = catalogue[key];
	const text =
		typeof forms === "string" ? forms : (forms[plurals.select(Number(slots.count))] ?? forms.other);
	return text.replace(/\{(\w+)\}/g, (_, slot) => {
		const parts = [slots[slot] ?? ""].flat().map((part) => (typeof part === "number" ? number(part) : part));
		return lists.format(TYPED.includes(slot) ? parts.map((part) => `\u2068${part}\u2069`) : parts);
	});
}

/** For a key made from what the server sent, which may have no text. @param {string} key @param {Slots} [slots] */
export const maybe = (key, slots) => (key in catalogue ? t(/** @type {Key} */ (key), slots) : undefined);

/** The texts whose keys begin with `group`, by the rest of the key. @param {string} group */
export const textsOf = (group) =>
	Object.fromEntries(
		/** @type {Key[]} */ (Object.keys(catalogue))
			.filter((key) => key.startsWith(`${group}.`))
			.map((key) => [key.slice(group.length + 1), t(key)]),
	);

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {number} amount @param {"second" | "hour" | "day"} unit */
export const duration = (amount, unit) =>
	amount.toLocaleString(LANGUAGE, { style: "unit", unit, unitDisplay: "long" });

export const siteName = () => site.name || t("title");

/** @param {number} at */
export const moment = (at) =>
	new Date(at).toLocaleString(LANGUAGE, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} card */
export const cardName = (card) =>
	maybe(`card.${card}`) ??
	t(`card.${/** @type {Color} */ (card[0])}`, { face: maybe(`card.${card[1]}`) ?? card[1] });

/** @param {string} code @param {string} [message] the server's own words, for the rarer errors */
export const errorText = (code, message = "") => maybe(`error.${code}`) ?? message;
