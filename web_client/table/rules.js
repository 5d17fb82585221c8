// The house rules, to read or to change. The presets and ranges are the server's.
import { field, h, refresh, select, set, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { presetNames, ruleMeaning, ruleWords, words } from "../lib/words.js";

/** @type {{presets: Record<string, Rules>, ranges: Record<string, [number, number, boolean]>} | undefined} */
let book;

/** Newer rules travel apart, where older programs do not trip on them. @param {View} view @returns {View} */
export const withAllRules = (view) => ({ ...view, rules: { ...view.rules, ...view.more_rules } });

/** @param {string} rule @param {(value: Rules[string]) => void} change */
function control(rule, change) {
	const choices = Object.entries(ruleWords[rule][2] ?? {}).map(([value, [name]]) => [value, name]);
	if (choices.length) return select(Object.fromEntries(choices), "", change);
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
	let asked = false;
	let changed = false;
	/** @type {{rule: string, input: HTMLInputElement | HTMLSelectElement, meaning: HTMLElement}[]} */
	let rows = [];
	const presets = select({ ...presetNames, "": words.custom }, "", (name) =>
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
			Object.keys({ ...ruleWords, ...other }).every((rule) => other[rule] === rules[rule]);
		presets.value = Object.keys(presetNames).find((name) => same({ ...book?.presets[name], ...twist })) ?? "";
		for (const { rule, input, meaning } of rows) {
			Object.assign(input, { value: rules[rule], checked: rules[rule] === true });
			write(meaning, ruleMeaning(rule, rules));
		}
	}

	/** @param {string} rule @param {HTMLElement} meaning */
	const label = (rule, meaning) => h("span", "who", ruleWords[rule][0], meaning);

	/** @param {string} rule */
	function readOnly(rule) {
		const value = rules[rule];
		const shown =
			value === true
				? words.on
				: value === false
					? words.off
					: (ruleWords[rule][2]?.[value]?.[0] ?? `${value}`);
		return h("p", "rule", label(rule, h("small", "quiet", ruleMeaning(rule, rules))), h("b", {}, shown));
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

	/** @param {Rules} chosen @param {boolean} open */
	function show(chosen, open) {
		latest = () => show(chosen, open);
		if (open && !book && !asked) {
			asked = true;
			fetch("api/rules")
				.then(async (reply) => {
					book = await reply.json();
					latest();
				})
				.catch(() => {
					asked = false;
					toast(words.notSent);
				});
		}
		const editing = open && !!book;
		const key = JSON.stringify([chosen, editing]);
		if (key === last || (open && !book)) return;
		last = key;
		rules = { ...book?.presets.classic, ...chosen };
		refresh(el, editing || rules, () => {
			rows = [];
			const all = Object.keys(ruleWords);
			return editing ? [field(words.preset, presets, "rule"), ...all.map(editable)] : all.map(readOnly);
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
