import { ask, dialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { readStats, resetStats } from "../lib/stats.js";
import { number, t, textsOf } from "../lib/words.js";

export function showStats() {
	const { figures } = readStats();
	const rows = Object.entries(textsOf("stat")).flatMap(([name, label]) => [
		h("dt", {}, label),
		h("dd", {}, number(figures[name])),
	]);
	const reset = () => {
		resetStats();
		showStats();
	};
	dialog(
		t("stats.title"),
		h("dl", {}, ...rows),
		h(
			"div",
			"row",
			button(t("ask.reset.yes"), () => ask("reset", reset)),
		),
	);
}
