// More people than seats: the host's two choices, and whose match is next.
import { iconButton } from "../lib/art.js";
import { ask } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { announce } from "../lib/notices.js";
import { tab } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { usualTitle } from "./make-club.js";

/** @param {Session} session */
export const splitButton = (session) =>
	button(t("crowd.split"), () =>
		ask("split", () => session.send({ type: "split", title: usualTitle(session) })),
	);

/** @param {Wire.GuestView} who */
export const whenNext = ({ plays_in }) =>
	plays_in && (plays_in === 1 ? t("crowd.next") : t("crowd.later", { match: plays_in }));

/** Once closed, the offer is only under Players. @param {Session} session @param {() => void} onClose */
export function crowdOffer(session, onClose) {
	const el = h(
		"div",
		{ class: "seat-offer", hidden: true },
		h("span", {}, t("crowd.offer")),
		button(t("crowd.takeTurns"), () => session.send({ type: "take_turns", on: true })),
		splitButton(session),
		iconButton("close", t("close"), close),
	);
	function close() {
		tab.remember("offerClosed", session.table);
		el.hidden = true;
		el.closest("main")?.focus();
		onClose();
	}
	return {
		el,
		/** @param {View} view */
		update(view) {
			const offered =
				may(view, "split") && !view.take_turns && tab.recall("offerClosed", "") !== session.table;
			if (offered && el.hidden) announce(t("crowd.offer"));
			el.hidden = !offered;
		},
	};
}
