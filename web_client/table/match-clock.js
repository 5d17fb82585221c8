// The time left in a match that has a limit, and its last minute.
import { icon } from "../lib/art.js";
import { fill, h, set, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { clockTime, t } from "../lib/words.js";
import { buzz, LAST_MINUTE_MS } from "./cues.js";
import { sound } from "./sound.js";

const COUNTDOWN_SECONDS = 10;

/** @param {HTMLElement} el @param {Session} session @param {AbortSignal} ended */
export function runMatchClock(el, session, ended) {
	if (ended.aborted) return;
	const digits = h("b", { dir: "ltr" });
	fill(el, icon("clock"), h("span", "unseen", t("time.left")), digits);
	let shown = Infinity;

	function tick() {
		const { ends_at: endsAt, stopped_at: now = session.now() } = session.view ?? {};
		const left = endsAt ? Math.max(0, Math.ceil((endsAt - now) / 1000)) : Infinity;
		if (left === shown) return;
		const last = left * 1000 <= LAST_MINUTE_MS;
		if (last && shown * 1000 > LAST_MINUTE_MS) {
			toast(t("time.lastMinute"));
			sound("lastMinute");
			buzz([80, 60, 80]);
		} else if (left && left <= COUNTDOWN_SECONDS) sound("count", 0, COUNTDOWN_SECONDS - left);
		shown = left;
		set(el, { hidden: !endsAt, "data-last": last });
		el.closest(".table")?.classList.toggle("last-minute", last);
		if (endsAt) write(digits, clockTime(endsAt - now));
	}

	// Its own timer, so that a hidden tab hears the last minute too.
	const timer = setInterval(tick, 250);
	ended.addEventListener("abort", () => clearInterval(timer));
	tick();
}
