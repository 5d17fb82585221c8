import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @param {string} [commitment] @param {string} [seed] */
export function showFairness(commitment, seed) {
	/** @param {string} label @param {string} [hex] */
	const figure = (label, hex) => hex && h("p", "quiet", label, h("code", { translate: "no" }, hex));
	dialog(
		t("fair.title"),
		h("p", {}, t("proof.limits")),
		h("p", {}, t("proof.seal")),
		figure(t("fair.commitment"), commitment),
		figure(t("fair.seed"), seed),
	);
}
