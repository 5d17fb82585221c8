// What the televisions of a table and of a club share.
import { codeText, isLocal, qrCode } from "../dialogs/invite.js";
import { h, write } from "../lib/dom.js";
import { clockTime, t } from "../lib/words.js";

const LAST_MINUTE = 60;

/** A link that works only on the server's computer gets no QR code. @param {string} link @param {string} code */
export const howToJoin = (link, code) =>
	h(
		"div",
		"how-to-join",
		!isLocal(link) && qrCode(link),
		h("p", {}, t(isLocal(link) ? "invite.code" : "screen.join")),
		codeText(code),
	);

/** @param {number} until @param {number} now */
export const secondsLeft = (until, now) => Math.max(0, Math.ceil((until - now) / 1000));

/** @param {"tv.left" | "tv.next" | "tournament.finalIn"} text */
export function countdown(text) {
	const el = h("p", { class: "tv-clock", role: "timer", hidden: true });
	/** @param {number | undefined} until @param {number} now */
	function show(until, now) {
		el.hidden = !until;
		if (!until) return;
		write(el, t(text, { time: clockTime(until - now) }));
		el.classList.toggle("ending", text === "tv.left" && secondsLeft(until, now) <= LAST_MINUTE);
	}
	return { el, show };
}

/** @param {() => void} tick @param {AbortSignal} ended */
export function keepTicking(tick, ended) {
	const timer = setInterval(tick, 250);
	ended.addEventListener("abort", () => clearInterval(timer));
}
