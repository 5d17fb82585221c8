// A browser knows its player at one address. At a new one, people find their own name and tap it.
import { fill, h, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { token } from "../lib/player.js";
import { t } from "../lib/words.js";
import { request } from "../net/request.js";

/**
 * List those who are away from a table or club. It stays hidden if there are none.
 * @param {HTMLElement} el @param {string} code @param {(who: Wire.Absent) => void} picked
 */
export async function listTheAway(el, code, picked) {
	const answer = await request({ type: "reclaim", action: "list", code, name: "", token: token() });
	const { away = [] } = /** @type {Wire.Reclaiming} */ (answer);

	/** @param {Wire.Absent} who */
	function row(who) {
		const onclick = () => picked(who);
		const label = { type: "button", "aria-label": t("reclaim.iAm", { name: who.name }), onclick };
		return h("li", {}, h("button", label, portrait(who), typed(who.name, "name")));
	}
	fill(el, h("h2", {}, t("reclaim.pick")), h("ul", {}, ...away.map(row)));
	el.hidden = !away.length;
}
