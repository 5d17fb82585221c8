// Someone says that they are a person who is away, and whoever is here answers.
import { button, h, refresh } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { announce, toast } from "../lib/notices.js";
import { tab } from "../lib/storage.js";
import { sudden } from "../lib/taps.js";
import { t } from "../lib/words.js";

const FRESH_MS = 10000;

/** @param {Session} session */
export function vouchStrip(session, kind = "vouch") {
	const el = h("div", kind);
	return {
		el,
		/** @param {View | ClubView} view */
		update(view) {
			tellOfTakingBack(view, session.now());
			// With none left to answer, one that still stands waits for the others at the table.
			const [who] = view.to_answer ?? [];
			const name =
				may(view, "give_seat") && (who ? view.requests?.[who] : Object.values(view.requests ?? {})[0]);
			refresh(el, [who, name], () => {
				if (!name) return [];
				const line = t(who ? "notice.saysTheyAre" : "notice.othersMustAgree", { name });
				announce(line);
				if (!who) return [h("span", {}, line)];
				sudden(el); // a tap meant for something else must not give a place away
				return [
					h("span", {}, line),
					button(t("notice.agree"), () => session.send({ type: "give_seat", who })),
					button(t("notice.no"), () => session.send({ type: "give_seat", who, agree: false })),
				];
			});
			el.hidden = !name;
		},
	};
}

/** Once, and not again after a reload. @param {View | ClubView} view @param {number} now */
function tellOfTakingBack(view, now) {
	const at = view.taken_back_at ?? 0;
	if (now - at > FRESH_MS || at === tab.recall("takenBack", 0)) return;
	tab.remember("takenBack", at);
	toast(`${t("notice.takenBack")} ${"members" in view ? t("notice.undone") : ""}`.trim());
}
