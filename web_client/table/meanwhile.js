// One line that tells someone who has looked away what happened meanwhile.
import { toast } from "../lib/notices.js";
import { tab } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { verdict } from "./narration.js";

/** What is worth comparing in a view. @param {string} table @param {View} view */
const glanceAt = (table, { you, commitment, result, stand_in_moves = 0 }) => ({
	table,
	seated: you !== undefined,
	deal: commitment ?? "",
	result: result?.id ?? "",
	moves: stand_in_moves,
});

/** @typedef {ReturnType<typeof glanceAt>} Glance */

/** @param {Glance | undefined} then undefined if they have yet to see this table @param {Glance} now @param {View} view */
function whatHappened(then, now, view) {
	const dealt = !!then && !!now.deal && now.deal !== then.deal;
	const anotherMatch = dealt && (view.round === 1 || now.moves < then.moves);
	const count = now.moves - (then && !anotherMatch ? then.moves : 0);
	return [
		then && now.seated !== then.seated && t(now.seated ? "meanwhile.seated" : "meanwhile.unseated"),
		view.result
			? then && now.result !== then.result && verdict(view.result, view)
			: dealt && t(view.round === 1 ? "meanwhile.match" : "meanwhile.round", { round: view.round }),
		count > 0 && t("meanwhile.moves", { count }),
	].filter(Boolean);
}

/** The tab keeps the last glance, because a phone may reload a page that has slept. @param {Session} session @param {AbortSignal} ended */
export function meanwhile(session, ended) {
	const kept = /** @type {Glance} */ (tab.recall("glance", {}));
	let latest = kept.table === session.table ? kept : undefined;
	let earlier = latest;

	function see() {
		if (document.hidden || !session.view) return;
		[earlier, latest] = [latest, glanceAt(session.table, session.view)];
		if (JSON.stringify(earlier) !== JSON.stringify(latest)) tab.remember("glance", latest);
	}

	function tell() {
		if (document.hidden || !latest || !session.view) return;
		if (session.slots.length > 1) earlier = earlier && { ...earlier, moves: latest.moves }; // it was another's count
		const lines = whatHappened(earlier, latest, session.view);
		if (lines.length) toast(t("meanwhile.line", { what: lines.join(" ") }));
		earlier = latest;
	}

	function lookBack() {
		see();
		tell();
	}

	document.addEventListener("visibilitychange", lookBack, { signal: ended });
	return { see, tell };
}
