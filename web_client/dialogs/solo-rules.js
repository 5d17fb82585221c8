import { dialog } from "../lib/dialog.js";
import { recall, remember } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { NO_CLOCK } from "../screens/home.js";
import { ruleList } from "../table/rules.js";

export function showSoloRules() {
	const list = ruleList((rules) => {
		remember("soloRules", rules);
		list.show(rules, true);
	}, NO_CLOCK);
	list.show(recall("soloRules", NO_CLOCK), true);
	dialog(t("rules.title"), list.el);
}
