// From a key of the catalogue, and values for its slots, to a text.
import { site } from "./site.js";

/** @typedef {typeof import("../locales/en.js").default} Catalogue */
/** @typedef {keyof Catalogue} Key */
/** @typedef {Record<string, string | number | string[] | undefined>} Slots */

/** @type {Catalogue} */
let catalogue;
/** @type {Intl.PluralRules} */
let plurals;
/** @type {Intl.NumberFormat} */
let numbers;
/** @type {Intl.ListFormat} */
let lists;
/** @type {Intl.ListFormat} */
let people;
let locale = "";
const TIME = /** @type {const} */ ({ hour: "numeric", minute: "2-digit" });

/** Until this has been called there are no texts. @param {string} language @param {Catalogue} texts */
export function setLanguage(language, texts) {
	const written = (/** @type {string} */ tag) => {
		const { language, script } = new Intl.Locale(tag).maximize();
		return `${language}-${script}`;
	};
	// The browser's region decides how numbers and dates look. The digits stay those on the cards.
	const regional = navigator.languages.find(
		(tag) =>
			tag.startsWith(language.split("-")[0]) &&
			/^[a-z\d-]+$/i.test(tag) &&
			written(tag) === written(language),
	);
	locale = new Intl.Locale(regional ?? language, { numberingSystem: "latn" }).toString();
	catalogue = texts;
	plurals = new Intl.PluralRules(language);
	numbers = new Intl.NumberFormat(locale);
	lists = new Intl.ListFormat(locale, { style: "narrow" });
	people = new Intl.ListFormat(locale);
	Object.assign(document.documentElement, { lang: language, dir: texts.direction });
}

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
		return (slot === "names" ? people : lists).format(
			TYPED.includes(slot) ? parts.map((part) => `\u2068${part}\u2069`) : parts,
		);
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

/** @param {number} amount @param {"second" | "minute" | "hour" | "day"} unit */
export const duration = (amount, unit) =>
	amount.toLocaleString(locale, { style: "unit", unit, unitDisplay: "long" });

/** A time that is counted down, as minutes and seconds. @param {number} ms */
export function clockTime(ms) {
	const seconds = Math.max(0, Math.ceil(ms / 1000));
	return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

export const siteName = () => site.name || t("title");

/** @param {number} at */
export const moment = (at) =>
	new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} at */
export const dayAndTime = (at) =>
	new Date(at).toLocaleString(locale, { weekday: "short", month: "short", day: "numeric", ...TIME });

/** @param {string} day as YYYY-MM-DD @param {"long" | "medium"} [dateStyle] */
export const dateOf = (day, dateStyle = "long") =>
	new Date(`${day}T12:00`).toLocaleDateString(locale, { dateStyle });

/** With no date if it is today. @param {number} at */
export function shortMoment(at) {
	const today = new Date(at).toDateString() === new Date().toDateString();
	return new Date(at).toLocaleString(locale, today ? TIME : { month: "short", day: "numeric", ...TIME });
}

/** @param {string} card */
export const cardName = (card) =>
	maybe(`card.${card}`) ??
	t(`card.${/** @type {Color} */ (card[0])}`, { face: maybe(`card.${card[1]}`) ?? card[1] });

/** @param {string} code @param {string} [message] the server's English, for what only a program or the operator meets */
export const errorText = (code, message) =>
	maybe(`error.${code}`) ?? ((document.documentElement.lang === "en" && message) || t("error.other"));

/** How a house rule is set. @param {string} rule @param {Rules[string]} value */
export function valueText(rule, value) {
	if (typeof value === "boolean") return t(value ? "rules.on" : "rules.off");
	if (value === 0) return t(rule === "target" ? "table.oneRound" : "rules.off");
	if (rule === "match_seconds") return duration(+value / 60, "minute");
	return maybe(`choice.${rule}.${value}`) ?? number(+value);
}
