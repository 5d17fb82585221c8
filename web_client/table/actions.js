import { button, h, set, write } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { catchable } from "./moves.js";

/** @param {import("./moves.js").Moves} act @returns {Part} */
export function actionBar(act) {
	let keeping = false;
	const draw = button("", () => (keeping ? act.keep() : act.draw()), "draw");
	const one = button("", act.callOrCatch, "call");
	const el = h("div", "actions", draw, one);
	return {
		el,
		update(view) {
			const can = view.can ?? [];
			const catching = can.includes("catch") && !can.includes("call");
			keeping = can.includes("keep");
			el.hidden = view.you === undefined;
			write(
				draw,
				keeping
					? t("table.keep")
					: view.penalty && can.includes("draw")
						? t("table.take", { count: view.penalty })
						: t("table.draw"),
			);
			set(draw, {
				"data-does": keeping ? "keep" : `draw ${view.penalty}`,
				"aria-disabled": !keeping && !can.includes("draw"),
			});
			draw.classList.toggle("main", keeping || (can.includes("draw") && !view.playable));
			write(one, catching ? t("table.catch") : t("table.callKey"));
			set(one, {
				hidden: view.rules.last_call === "off",
				"aria-label": catching
					? t("table.catchName", { name: view.seats[catchable(view)].name })
					: t("table.call"),
				"aria-disabled": !catching && !can.includes("call"),
				"data-does": catching ? "catch" : "call",
				"data-urgent": catching || !!view.call_by,
			});
		},
	};
}
