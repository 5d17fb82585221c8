// Whose turn it is, how long they have, and what has just happened.
import { h, write } from "../lib/dom.js";
import { advice, prompt, story } from "./narration.js";

/** @returns {Part} */
export function statusLine() {
	const text = h("b");
	const seconds = h("span", { class: "seconds", role: "timer" });
	const fuse = h("span", "fuse");
	const log = h("ol", { class: "log", "aria-hidden": true }); // screen readers hear it as it happens
	const hint = h("p", "log hint");
	const el = h("div", "status", log, hint, h("p", "prompt", text, seconds, fuse));
	let deadline = 0;
	let span = 1;
	return {
		el,
		update(view, events) {
			write(text, prompt(view));
			deadline = view.phase === "playing" ? (view.call_by ?? view.deadline ?? 0) : 0;
			span = view.call_by ? (view.call_ms ?? 0) : +view.rules.turn_seconds * 1000;
			write(hint, advice(view));
			log.hidden = !!view.hint;
			hint.hidden = !view.hint;
			const line = story(view, events).join(" ");
			if (line) log.append(h("li", {}, line));
			if (log.childElementCount > 6) log.firstChild?.remove();
		},
		tick(now) {
			const left = deadline && Math.max(0, deadline - now);
			write(seconds, deadline ? `${Math.ceil(left / 1000)}` : "");
			fuse.style.scale = `${deadline && Math.min(1, left / span)} 1`;
			el.classList.toggle("low", !!deadline && left < 5000);
		},
	};
}
