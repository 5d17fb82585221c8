// Someone says that they are a person who is away, and whoever is here answers.
import { button, h, refresh } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { announce } from "../lib/notices.js";
import { sudden } from "../lib/taps.js";
import { t } from "../lib/words.js";

/** @param {Session} session */
export function vouchStrip(session, kind = "vouch") {
	const el = h("div", kind);
	return {
		el,
		/** @param {View | ClubView} view */
		update(view) {
			const [who, name] = (may(view, "give_seat") && Object.entries(view.requests ?? {})[0]) || [];
			refresh(el, who, () => {
				if (!who) return [];
				const line = t("notice.saysTheyAre", { name });
				announce(line);
				sudden(el); // a tap meant for something else must not give a place away
				return [
					h("span", {}, line),
					button(t("notice.agree"), () => session.send({ type: "give_seat", who })),
					button(t("notice.no"), () => session.send({ type: "give_seat", who, agree: false })),
				];
			});
			el.hidden = !who;
		},
	};
}
