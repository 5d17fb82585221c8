// Someone says that they are a person who is away, and whoever is here answers.
import { closeDialogs } from "../lib/dialog.js";
import { button, h, patch } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { announce, toast } from "../lib/notices.js";
import { keyed } from "../lib/patch.js";
import { tab } from "../lib/storage.js";
import { sudden } from "../lib/taps.js";
import { t } from "../lib/words.js";
import { ownPlace, tellOfRefusal } from "./own-place.js";

const FRESH_MS = 10000;

/** The request that this viewer must answer, or has. @param {Session} session @param {View | ClubView} view */
function request(session, view) {
	// With none left to answer, one that still stands waits for the others at the table.
	const [who] = view.to_answer ?? [];
	const name = may(view, "give_seat") && (who ? view.requests?.[who] : Object.values(view.requests ?? {})[0]);
	if (!name) return;
	if (!who) return { line: t("notice.othersMustAgree", { name }), buttons: [] };
	/** @param {"notice.agree" | "notice.no"} label @param {boolean} agree */
	const answer = (label, agree) =>
		keyed(
			`${label} ${who} ${name}`,
			button(t(label), () => session.send({ type: "give_seat", who, agree })),
		);
	return {
		line: t("notice.saysTheyAre", { name }),
		buttons: [answer("notice.agree", true), answer("notice.no", false)],
	};
}

/**
 * @param {Session} session @param {string} [kind]
 * @param {{el?: HTMLElement, silent?: boolean}} [options] `el` is a place that is already on the page
 */
export function vouchStrip(session, kind = "vouch", { el = h("div"), silent = false } = {}) {
	el.className = kind;
	let asked = "";
	/** @param {View | ClubView} view */
	function update(view) {
		tellOfTakingBack(view, session.now());
		tellOfRefusal(session, view);
		const [who = ""] = view.to_answer ?? [];
		const redraw = () => session.view && update(session.view);
		const shown = (!who && ownPlace(session, view, redraw)) || request(session, view);
		const question = shown ? `${who} ${shown.line}` : "";
		patch(el, shown && h("span", {}, shown.line), ...(shown?.buttons ?? []));
		el.hidden = !shown;
		if (shown && question !== asked) {
			if (!silent) announce(shown.line);
			if (who) closeDialogs(".new-link"); // the link has arrived, and its dialog would cover the question
			if (who) sudden(el); // a tap meant for something else must not give a place away
		}
		asked = question;
	}
	return { el, update };
}

/** Once, and not again after a reload. @param {View | ClubView} view @param {number} now */
function tellOfTakingBack(view, now) {
	const at = view.taken_back_at ?? 0;
	if (now - at > FRESH_MS || at === tab.recall("takenBack", 0)) return;
	tab.remember("takenBack", at);
	toast(`${t("notice.takenBack")} ${"members" in view ? t("notice.undone") : ""}`.trim());
}
