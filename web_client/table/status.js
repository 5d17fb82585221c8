// Whose turn it is, how long they have, and what has just happened.
import { icon } from "../lib/art.js";
import { h, patch, write } from "../lib/dom.js";
import { still } from "../lib/looks.js";
import { announce } from "../lib/notices.js";
import { number } from "../lib/words.js";
import { advice } from "./advice.js";
import { LOW_CLOCK_SECONDS, myTurn } from "./cues.js";
import { lastMove, prompt } from "./narration.js";
import { tips } from "./tips.js";

/** @param {GameEvent[]} [earlier] the last move's events @returns {Part} */
export function statusLine(earlier) {
	const text = h("b");
	const yours = h("span", "yours");
	const seconds = h("span", { class: "seconds", role: "timer" });
	const fuse = h("span", "fuse");
	const log = h("p", { class: "log", "aria-hidden": true }); // screen readers hear it as it happens
	const hint = h("p", "hint");
	const pill = h("p", "prompt", yours, text, seconds, fuse);
	const el = h("div", "status", h("div", "told", log, hint), pill);
	const [tipFor, latest] = [tips(), lastMove(earlier)];
	let [deadline, span, shown] = [0, 0, -1];
	let joined = false;
	/** @type {string | undefined} */
	let tip;
	/** @type {Animation | undefined} asking the element for it would work out every style first */
	let burning;
	return {
		el,
		update(view, events) {
			write(text, prompt(view));
			patch(yours, myTurn(view) && !view.held && icon("tap"));
			const due = view.phase === "playing" && !view.held ? (view.call_by ?? view.deadline ?? 0) : 0;
			// A clock that starts before our eyes starts full, however short it is. Only the first may not.
			if (due !== deadline) [shown, span] = [-1, 0];
			deadline = due;
			pill.classList.toggle("silent", !text.firstChild);
			pill.classList.toggle("untimed", !deadline);
			const times = view.seats[view.turn ?? -1]?.time === "double" ? 2 : 1;
			if (!joined) span = view.call_by ? (view.call_ms ?? 0) : +view.rules.turn_seconds * 1000 * times;
			joined = true;
			const before = tip;
			tip = tipFor(view);
			if (tip && tip !== before) announce(tip);
			const help = advice(view) || tip || "";
			write(hint, help);
			hint.hidden = !help;
			log.hidden = !!help;
			write(log, latest(view, events).join(" "));
		},
		tick(now) {
			const left = deadline && Math.max(0, deadline - now);
			if (Math.ceil(left / 1000) === shown) return;
			shown = Math.ceil(left / 1000);
			span ||= left;
			write(seconds, deadline ? number(shown) : "");
			burning?.cancel();
			fuse.style.scale = `${Math.min(1, left / span) || 0} 1`;
			burning = left && !still() ? fuse.animate({ scale: "0 1" }, left) : undefined;
			el.closest("main")?.classList.toggle("low", !!deadline && shown <= LOW_CLOCK_SECONDS);
		},
	};
}
