// "I want to play", and what came of it.
import { liveDialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { pushOffer } from "../lib/push.js";
import { site } from "../lib/site.js";
import { t } from "../lib/words.js";

/** @param {Session} session */
export const nudgeButton = (session) =>
	site.push &&
	button(t("nudge.title"), async () => {
		if (!(await session.send({ type: "nudge" })) || !session.nudged) return;
		const { told, told_lately, out_of_reach } = session.nudged;
		const lines = [
			told ? t("nudge.told", { count: told }) : t("nudge.nobody"),
			told_lately > 0 && t("nudge.lately", { count: told_lately }),
			out_of_reach > 0 && t("nudge.outOfReach", { count: out_of_reach }),
		];
		liveDialog(t("nudge.title"), () => [...lines.map((line) => line && h("p", {}, line)), pushOffer()]);
	});
