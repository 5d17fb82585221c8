// Whom Play now deals in, and under which rules.
import { dialog } from "../lib/dialog.js";
import { field, h, select } from "../lib/dom.js";
import { change, NO_CLOCK, setting } from "../lib/player.js";
import { number, t, textsOf } from "../lib/words.js";
import { opponents } from "../screens/home.js";
import { rulePicker } from "./rules.js";

export function showSolo() {
	const bots = opponents();
	const counts = Object.fromEntries([1, 2, 3].map((count) => [count, number(count)]));
	const picker = rulePicker(async (rules) => {
		change("soloRules", rules);
		show();
	}, NO_CLOCK);
	const howMany = field(
		t("home.opponents"),
		select(counts, setting("bots"), (value) => change("bots", value)),
		"setting",
	);
	function show() {
		picker.show(setting("soloRules"), true);
		howMany.hidden = !!setting("soloRules").teams;
	}
	show();
	dialog(
		t("home.solo"),
		howMany,
		field(
			t("home.level"),
			select(textsOf("level"), bots[0], (value) => change("level", value)),
			"setting",
		),
		h("h3", {}, t("rules.title")),
		picker.el,
	);
}
