// Whom Play now deals in, and under which rules.
import { dialog } from "../lib/dialog.js";
import { field, h, select } from "../lib/dom.js";
import { change, NO_CLOCK, recordAgainst, setting } from "../lib/player.js";
import { opponents } from "../lib/quick-start.js";
import { number, t, textsOf } from "../lib/words.js";
import { rulebook } from "../net/api.js";
import { limitText, presetOf, rulePicker } from "./rules.js";

/** The rules' name and any time limit. Classic needs no name, and the home page says Teams in its own words. */
export async function rulesName() {
	const book = await rulebook();
	const preset = presetOf(book, { ...book.presets.classic, ...setting("soloRules") }, NO_CLOCK);
	const name = preset
		? !["classic", "teams"].includes(preset) && textsOf("preset")[preset]
		: t("rules.custom");
	return [name, limitText(setting("soloRules"))].filter(Boolean).join(" · ");
}

/** The player's record against each level that they have played. */
function record() {
	const rows = Object.entries(textsOf("level")).flatMap(([level, name]) => {
		const { rounds, wins = 0 } = recordAgainst(level);
		return rounds ? [h("dt", {}, name), h("dd", {}, t("home.wonOf", { wins, rounds }))] : [];
	});
	return rows.length ? [h("h3", {}, t("home.record")), h("dl", {}, ...rows)] : [];
}

export function showSolo() {
	const bots = opponents();
	const counts = Object.fromEntries([1, 2, 3].map((count) => [count, number(count)]));
	const picker = rulePicker(
		async (rules) => {
			change("soloRules", rules);
			show();
		},
		{ twist: NO_CLOCK },
	);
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
		field(
			t("settings.pace"),
			select(textsOf("pace"), setting("pace"), (value) => change("pace", value)),
			"setting",
		),
		...record(),
		h("h3", {}, t("rules.title")),
		picker.el,
	);
}
