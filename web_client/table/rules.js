// The house rules, to read or to change. The presets and ranges are the server's.
import { field, h, refresh, select, set, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { duration, maybe, t, textsOf } from "../lib/words.js";
import { rulebook } from "../net/api.js";

/** @type {import("../net/api.js").Rulebook | undefined} */
let book;

/** @param {CallTerms} terms */
export const callSlots = ({ call_ms = 0, call_penalty }) => ({
	time: duration(call_ms),
	penalty: t("cards", { count: call_penalty }),
});

/** @param {string} rule @param {Rules} rules @param {CallTerms} terms */
export const ruleMeaning = (rule, rules, terms) =>
	maybe(`means.${rule}.${rules[rule]}`, callSlots(terms)) ?? maybe(`means.${rule}`) ?? "";

/** @param {string} rule @param {(value: Rules[string]) => void} change */
function control(rule, change) {
	const choices = textsOf(`choice.${rule}`);
	if (Object.keys(choices).length) return select(choices, "", change);
	const [low, high, canBeOff] = book?.ranges[rule] ?? [];
	const input = h(
		"input",
		high ? { type: "number", min: canBeOff ? 0 : low, max: high } : { type: "checkbox" },
	);
	input.onchange = () => {
		const typed = Math.round(+input.value);
		change(!high ? input.checked : canBeOff && !typed ? 0 : Math.max(low ?? 0, Math.min(high, typed)));
	};
	return input;
}

/** @param {(rules: Rules) => void} change @param {Rules} [twist] how presets differ here */
export function ruleList(change, twist = {}) {
	const el = h("div", "rules");
	/** @type {Rules} */
	let rules = {};
	const names = textsOf("rule");
	/** @type {CallTerms} */
	let terms = {};
	let asked = false;
	let changed = false;
	/** @type {{rule: string, input: HTMLInputElement | HTMLSelectElement, meaning: HTMLElement}[]} */
	let rows = [];
	const presets = select({ ...textsOf("preset"), "": t("rules.custom") }, "", (name) =>
		choose({ ...book?.presets[name], ...twist }),
	);
	set(presets.options[presets.length - 1], { disabled: true });

	/** Changes build on the last one made, which the server may not have confirmed yet. @param {Rules} next */
	function choose(next) {
		rules = next;
		changed = true;
		showValues();
		change(next);
	}

	function showValues() {
		const same = (/** @type {Rules} */ other) =>
			Object.keys({ ...names, ...other }).every((rule) => other[rule] === rules[rule]);
		presets.value =
			Object.keys(textsOf("preset")).find((name) => same({ ...book?.presets[name], ...twist })) ?? "";
		for (const { rule, input, meaning } of rows) {
			Object.assign(input, { value: rules[rule], checked: rules[rule] === true });
			write(meaning, ruleMeaning(rule, rules, terms));
		}
	}

	/** @param {string} rule @param {HTMLElement} meaning */
	const label = (rule, meaning) => h("span", "who", names[rule], meaning);

	/** @param {string} rule */
	function readOnly(rule) {
		const value = rules[rule];
		const shown =
			value === true
				? t("rules.on")
				: value === false
					? t("rules.off")
					: (maybe(`choice.${rule}.${value}`) ?? `${value}`);
		return h(
			"p",
			"rule",
			label(rule, h("small", "quiet", ruleMeaning(rule, rules, terms))),
			h("b", {}, shown),
		);
	}

	/** @param {string} rule */
	function editable(rule) {
		const row = {
			rule,
			input: control(rule, (value) => choose({ ...rules, [rule]: value })),
			meaning: h("small", "quiet"),
		};
		rows.push(row);
		return field(label(rule, row.meaning), row.input, "rule");
	}

	let last = "";
	let latest = () => {};

	/** @param {Rules} chosen @param {boolean} open @param {View} [view] */
	function show(chosen, open, view) {
		latest = () => show(chosen, open, view);
		terms = view ?? book ?? {};
		if (open && !book && !asked) {
			asked = true;
			rulebook()
				.then((fetched) => {
					book = fetched;
					latest();
				})
				.catch(() => {
					asked = false;
					toast(t("net.notSent"));
				});
		}
		const editing = open && !!book;
		const key = JSON.stringify([chosen, editing]);
		if (key === last || (open && !book)) return;
		last = key;
		rules = { ...book?.presets.classic, ...chosen };
		refresh(el, editing || rules, () => {
			rows = [];
			const all = Object.keys(names);
			return editing ? [field(t("rules.preset"), presets, "rule"), ...all.map(editable)] : all.map(readOnly);
		});
		showValues();
	}

	/** Go back to the rules in force, in case a change was refused or never arrived. */
	function settle() {
		if (!changed) return;
		changed = false;
		last = "";
		latest();
	}

	return { el, show, settle };
}
