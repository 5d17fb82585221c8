import { field, h, refresh, select } from "./dom.js";
import { ruleWords } from "./words.js";

/** @param {(rules: Rules) => void} change @returns {Part} */
export function ruleList(change) {
	const el = h("div", "rules");
	return {
		el,
		update({ rules, you, host, phase }) {
			const open = you === host && phase === "lobby";
			refresh(el, [rules, open], () =>
				Object.entries(ruleWords).map(([rule, [name, meaning, choices]]) => {
					const label = h("span", "who", name, h("small", "quiet", meaning));
					const value = `${rules[rule]}`;
					if (!open) return h("p", "rule", label, h("b", {}, choices?.[value] ?? value));
					const input = h("input", {
						type: "number",
						value,
						onchange: () => change({ ...rules, [rule]: +input.value }),
					});
					return field(
						label,
						choices ? select(choices, value, (v) => change({ ...rules, [rule]: v })) : input,
						"rule",
					);
				}),
			);
		},
	};
}
