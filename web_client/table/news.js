// Changes at the table that no event tells of.
import { t, textsOf, valueText } from "../lib/words.js";

/** @param {View} last @param {View} view */
export function news(last, view) {
	const hosting = view.you === view.host || (!!view.me && view.me === view.rightful_host);
	const lines = [];
	if (view.you === view.host && last.you !== last.host) lines.push(t("news.host"));
	if (!hosting && view.locked !== last.locked)
		lines.push(t(view.locked ? "players.locked" : "news.unlocked"));
	const changed =
		view.rules === last.rules // as on nearly every move, since a patch keeps what it does not change
			? []
			: Object.entries(textsOf("rule")).filter(([rule]) => view.rules[rule] !== last.rules[rule]);
	if (!hosting && changed.length) {
		const changes = changed.map(([rule, label]) => {
			const value = valueText(rule, view.rules[rule]);
			return rule === "target" && !view.rules.target ? value : t("news.rule", { rule: label, value });
		});
		lines.push(t("news.rules", { changes }));
	}
	for (const [id, { name, queued }] of Object.entries(view.guests ?? {})) {
		const known = last.guests?.[id] || Object.values(last.seats).some((who) => who.id === id);
		if (!known && id !== view.me) lines.push(t(queued ? "news.waiting" : "news.watching", { name }));
	}
	return lines.join(" ");
}
