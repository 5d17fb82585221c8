import { h, svg } from "../lib/dom.js";

const MINUTES = 10;
const STEPS = 60;

/**
 * The last ten minutes, over all nodes.
 * @param {string} title @param {Wire.Overview} overview @param {(sample: Wire.Sample) => number} value
 * @param {(values: number[]) => number} combine of the nodes' values
 */
export function plot(title, { now, samples }, value, combine) {
	/** @type {Map<string, number>[]} */
	const steps = Array.from({ length: STEPS }, () => new Map());
	for (const sample of samples) {
		const step = steps[STEPS - 1 - Math.max(0, Math.floor(((now - sample.at) / (MINUTES * 60000)) * STEPS))];
		step?.set(sample.node, Math.max(value(sample), step.get(sample.node) ?? 0));
	}
	const values = steps.map((step) => (step.size ? combine([...step.values()]) : 0));
	const [latest, most] = [values[STEPS - 1], Math.max(...values)].map(
		(figure) => Math.round(figure * 10) / 10,
	);
	const points = values.map((figure, place) => `${place},${21 - (20 * figure) / (most || 1)}`).join(" ");
	return h(
		"figure",
		"panel",
		h(
			"figcaption",
			{},
			title,
			h("b", {}, `${latest}`),
			h("small", "quiet", `at most ${most} in ${MINUTES} minutes`),
		),
		svg(
			"svg",
			{ viewBox: `0 0 ${STEPS - 1} 22`, preserveAspectRatio: "none", "aria-hidden": true },
			svg("polyline", { points }),
		),
	);
}
