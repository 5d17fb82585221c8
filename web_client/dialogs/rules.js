// The house rules, to read or to change. The presets and ranges are the server's.
import { icon } from "../lib/art.js";
import { dialog, liveDialog } from "../lib/dialog.js";
import { button, field, fill, h, patch, select, set, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { duration, maybe, t, textsOf, valueText } from "../lib/words.js";
import { rulebook } from "../net/api.js";

/** @typedef {import("../net/api.js").Rulebook} Rulebook */

const RETRY_MS = 3000;
const MINUTE = 60;
/** The time limit is a choice of its own: no preset sets it, clears it or is told apart by it. */
const LIMIT = "match_seconds";
/** What the house rules open with: the time limit, and the rules that families argue about. */
const FIRST = [LIMIT, "stacking", "same_number", "jump_in", "seven_zero", "draw_until_playable"];

/** @param {Rules} rules @param {CallTerms} terms */
export const callSlots = ({ call_penalty }, { call_ms = 0 }) => ({
	time: duration(call_ms / 1000, "second"),
	penalty: t("cards", { count: +call_penalty }),
});

/** @param {string} rule @param {Rules} rules @param {CallTerms} terms */
export const ruleMeaning = (rule, rules, terms) =>
	maybe(`means.${rule}.${rules[rule]}`, callSlots(rules, terms)) ?? maybe(`means.${rule}`) ?? "";

/** @param {Rulebook} book @param {Rules} rules @param {Rules} [twist] how presets differ here */
export const presetOf = ({ presets }, rules, twist) =>
	Object.keys(presets).find((name) =>
		Object.entries({ ...presets[name], ...twist }).every(
			([rule, value]) => rule === LIMIT || rules[rule] === value,
		),
	);

/** The time limit in words, or nothing if there is none. @param {Rules} rules */
export const limitText = (rules) =>
	rules[LIMIT] ? t("rules.limit", { time: valueText(LIMIT, rules[LIMIT]) }) : "";

/** A rule brings along the one that it needs, and goes when that one does. @param {Rulebook} book @param {Rules} rules @param {string} rule @param {Rules[string]} value */
function withRule({ needs }, rules, rule, value) {
	const others = value
		? [needs[rule] ?? []].flat()
		: Object.keys(needs).filter((other) => needs[other] === rule);
	return { ...rules, ...Object.fromEntries([rule, ...others].map((name) => [name, value])) };
}

/** A row for every rule: the first few in sight, and the rest one tap further. @param {(rule: string) => HTMLElement} row */
function ruleRows(row) {
	const all = Object.keys(textsOf("rule"));
	return h(
		"div",
		"rules",
		...FIRST.filter((rule) => all.includes(rule)).map(row),
		h(
			"details",
			{},
			h("summary", {}, t("rules.more")),
			...all.filter((rule) => !FIRST.includes(rule)).map(row),
		),
	);
}

/** @param {View | ClubView} view */
const ruleList = (view) =>
	ruleRows((rule) =>
		h(
			"p",
			"rule",
			h("span", "who", textsOf("rule")[rule], h("small", "quiet", ruleMeaning(rule, view.rules, view))),
			h("b", {}, valueText(rule, view.rules[rule])),
		),
	);

/** @param {{view?: View | ClubView}} source a session, whose changes the list follows, or a replay */
export const showRules = (source) =>
	liveDialog(t("rules.title"), () => [source.view && ruleList(source.view)]);

/** One rule's control. What is being typed is never rewritten. @param {string} rule @param {Rulebook} book @param {(value: Rules[string]) => void} change */
function editor(rule, book, change) {
	const choices = textsOf(`choice.${rule}`);
	const unit = rule === LIMIT ? MINUTE : 1;
	const [least, most, canBeOff] = book.ranges[rule] ?? [];
	const [low, high] = [Math.ceil(least / unit), Math.floor(most / unit)];
	const input = Object.keys(choices).length
		? select(
				choices,
				"",
				(value) => void change(typeof book.presets.classic[rule] === "number" ? +value : value),
			)
		: h("input", high ? { inputmode: "numeric" } : { type: "checkbox", role: "switch" });
	const meaning = h("small", "quiet");
	const problem = h("small", { class: "problem", role: "alert" });
	let typing = false;
	if (input instanceof HTMLInputElement) {
		input.oninput = () => (typing = !!high);
		input.onchange = () => {
			if (!high) return change(input.checked);
			const digits = input.value
				.normalize("NFKC")
				.replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`);
			const value = /^\d+$/.test(digits.trim()) ? +digits : -1;
			typing = !((low <= value && value <= high) || (canBeOff && value === 0));
			set(input, { "aria-invalid": typing });
			write(problem, typing ? t("rules.outOfRange", { low, high }) : "");
			if (!typing) change(value * unit);
		};
	}
	return {
		el: field(h("span", "who", textsOf("rule")[rule], meaning, problem), input, "rule"),
		/** The dialog has closed, so a refusal beside the field would go unseen. */
		finish() {
			if (typing) input.dispatchEvent(new Event("change"));
			if (typing) toast(`${textsOf("rule")[rule]} · ${problem.textContent}`);
		},
		/** @param {Rules} rules */
		show(rules) {
			const value = high ? +(+rules[rule] / unit).toFixed(2) : rules[rule];
			if (!typing) Object.assign(input, { value, checked: rules[rule] === true });
			write(meaning, ruleMeaning(rule, rules, book));
		},
	};
}

/**
 * The presets, with the rest under Customize.
 * @param {(rules: Rules) => Promise<unknown>} change settled once the rules in force say what came of it
 * @param {{twist?: Rules, folded?: boolean, session?: Session}} [options] when folded, the presets are under Customize too
 */
export function rulePicker(change, { twist, folded, session } = {}) {
	const chips = h("div", { class: "chips", role: "group", "aria-label": t("rules.preset") });
	const about = h("p", "quiet about");
	const more = button("", () => (editing ? customise() : session && showRules(session)), "bare");
	const title = h("b");
	const aboutInside = h("p", "quiet about");
	const limit = h("p", "limit");
	const el = folded
		? h("div", "presets", h("div", "row", title, more), about, limit)
		: h("div", "presets", title, chips, h("div", "row", about, more), limit);
	/** @type {Rulebook | undefined} */
	let book;
	/** @type {Rules} */
	let inForce = {};
	/** @type {Rules | undefined} the last change made here, until it has been answered */
	let wanted;
	let editing = false;
	/** @type {ReturnType<typeof editor>[]} */
	let editors = [];
	/** @type {HTMLDialogElement | undefined} */
	let customising;
	const current = () => ({ ...book?.presets.classic, ...(wanted ?? inForce) });

	/** @param {Rules} rules */
	async function choose(rules) {
		wanted = rules;
		draw();
		// The server takes a rule that is left out to be as in Classic.
		await change(
			Object.fromEntries(
				Object.entries(rules).filter(([rule, value]) => book?.presets.classic[rule] !== value),
			),
		);
		if (wanted === rules) wanted = undefined;
		draw();
	}

	function customise() {
		if (!book) return;
		const known = book;
		/** @type {typeof editors} */
		const opened = [];
		const list = ruleRows((rule) => {
			const one = editor(rule, known, (value) => choose(withRule(known, current(), rule, value)));
			opened.push(one);
			return one.el;
		});
		editors = opened;
		customising = dialog(t("rules.title"), folded && h("div", "presets", chips, aboutInside), list);
		customising.addEventListener("close", () => {
			for (const one of opened) one.finish();
		});
		draw();
	}

	function draw() {
		if (!book) return;
		const { presets } = book;
		const chosen = presetOf(book, current(), twist);
		const names = textsOf("preset");
		/** @param {[string, string]} preset */
		const chip = ([name, label]) =>
			set(
				button(label, () => choose({ ...presets[name], ...twist, [LIMIT]: current()[LIMIT] }), "chip"),
				{ "aria-pressed": name === chosen },
			);
		patch(chips, ...(editing ? Object.entries(names).map(chip) : []));
		title.hidden = editing && !folded;
		write(title, chosen ? names[chosen] : t("rules.custom"));
		for (const line of [about, aboutInside]) write(line, maybe(`about.${chosen}`) ?? t("rules.custom"));
		about.hidden = !title.hidden && (!chosen || chosen === "classic"); // the title says it all
		const limited = limitText(current());
		patch(limit, !!limited && icon("clock"), limited || false);
		write(more, t(editing ? "rules.customise" : "rules.title"));
		for (const one of editors) one.show(current());
	}

	function fetchBook() {
		rulebook().then(
			(fetched) => {
				book = fetched;
				draw();
			},
			() => {
				fill(about, t("net.unreachable"));
				setTimeout(() => el.isConnected && fetchBook(), RETRY_MS);
			},
		);
	}
	fetchBook();
	write(more, t("rules.title"));

	return {
		el,
		/** @param {Rules} rules @param {boolean} open */
		show(rules, open) {
			[inForce, editing] = [rules, open];
			if (!open) customising?.close();
			draw();
		},
	};
}
