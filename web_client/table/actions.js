import { icon } from "../lib/art.js";
import { button, h, patch, set } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @param {import("./moves.js").Moves} act @returns {Part} */
export function actionBar(act) {
	let keeping = false;
	let hinted = 0;
	const draw = button("", () => (keeping ? act.keep() : act.draw()), "draw");
	const one = button(t("seat.one"), act.call, "call");
	one.prepend(icon("oneCard"));
	const el = h("div", "actions", draw, one);
	return {
		el,
		update({ can = [], you, penalty, playable, rules, call_by, hint }) {
			const drawing = can.includes("draw");
			const advised = hint?.move === "draw" || hint?.move === "keep";
			keeping = can.includes("keep");
			el.hidden = you === undefined;
			patch(
				draw,
				icon(keeping ? "keep" : "draw"),
				keeping
					? t("table.keep")
					: penalty && drawing
						? t("table.take", { count: penalty })
						: t("table.draw"),
			);
			set(draw, {
				"data-does": keeping ? "keep" : `draw ${penalty}`,
				"aria-disabled": !keeping && !drawing,
				"data-hint": advised,
			});
			draw.classList.toggle("main", keeping || (drawing && !playable));
			set(one, {
				hidden: rules.last_call === "off",
				"aria-disabled": !can.includes("call"),
				"data-due": can.includes("call") && (!!playable || !!call_by),
				"data-urgent": !!call_by,
			});
			if (advised && hint.step !== hinted) draw.focus();
			hinted = hint?.step ?? 0;
		},
	};
}
