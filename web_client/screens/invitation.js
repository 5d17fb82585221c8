// What a link tells before a name is typed: who is waiting, the rules, and who has been here before.
import { fill, h, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { maybe, t, valueText } from "../lib/words.js";
import { get } from "../net/api.js";

/** @param {Wire.Invitation} invitation */
function rulesInALine({ rules, preset, changed = [] }) {
	const change = (/** @type {string} */ rule) => {
		const value = valueText(rule, /** @type {Rules} */ (rules)[rule]);
		const label = maybe(`rule.${rule}`);
		if (value === t("rules.on")) return label;
		return rule === "match_seconds" || value === t("table.oneRound")
			? value
			: t("news.rule", { rule: label, value });
	};
	return [maybe(`preset.${preset}`), ...changed.map(change)].join(" · ");
}

/** @param {Wire.Invitation} invitation */
function whoIsWaiting(invitation) {
	const { names = [], faces = [], more, rules } = invitation;
	return [
		names.length > 0 &&
			h("div", "waiting-faces", ...names.map((name, at) => portrait({ name, face: faces[at] ?? undefined }))),
		names.length > 0 &&
			h(
				"p",
				{},
				more
					? t("entry.waitingMore", { names, count: more })
					: t("entry.waiting", { names, count: names.length }),
			),
		rules && h("p", "quiet", t("entry.rules", { rules: rulesInALine(invitation) })),
	];
}

/**
 * Fill in an invitation's screen. A browser knows its player at one address, so at a new one people
 * find their own name among those who are away, and tap it.
 * @param {HTMLElement} screen @param {string} query @param {(who: Wire.Absent) => void} picked
 */
export async function showInvitation(screen, query, picked) {
	/** @type {Wire.Invitation} */
	const invitation = await get(`invitation?${query}&away=1`);
	const { title, away = [] } = invitation;
	const part = (/** @type {string} */ css) => /** @type {HTMLElement} */ (screen.querySelector(css));

	/** @param {Wire.Absent} who */
	function row(who) {
		const onclick = () => picked(who);
		const label = { type: "button", "aria-label": t("reclaim.iAm", { name: who.name }), onclick };
		return h("li", {}, h("button", label, portrait(who), typed(who.name, "name")));
	}
	fill(part(".waiting"), title && h("h2", {}, typed(title)), ...whoIsWaiting(invitation));
	fill(part(".pick-name"), h("h2", {}, t("reclaim.pick")), h("ul", {}, ...away.map(row)));
	part(".pick-name").hidden = !away.length;
}
