// Today's deal: what it is, how it went, and how it went for a club.
import { dialog } from "../lib/dialog.js";
import { button, h, typed } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { tables } from "../lib/player.js";
import { dateOf, number, siteName, t } from "../lib/words.js";
import { ownDay } from "../net/api.js";
import { refreshPlayer } from "../net/player-sync.js";
import { dealName, fetchProgress } from "../net/solo.js";
import { deal } from "./deal.js";
import { whenLoaded } from "./loading.js";

const MOST_SQUARES = 10;

/** @param {Wire.DailyResult} result */
const outcome = ({ tries, solved, hints }) =>
	t(solved ? (hints ? "daily.wonWithHints" : "daily.won") : "daily.notYet", { number: tries });

/** @param {Wire.Solo} solo */
const streakOf = ({ streak }) => (streak ? t("daily.streak", { number: streak }) : "");

/** For a result at the table. @param {string} day */
export async function summary(day) {
	const solo = await fetchProgress(day);
	return solo.day === day && solo.daily.solved
		? [outcome(solo.daily), streakOf(solo)].filter(Boolean).join(" · ")
		: "";
}

/** It names no card and no move. @param {Wire.Solo} solo */
function sharing(solo) {
	const { tries = 1 } = solo.daily;
	const text = [
		`${siteName()} · ${dateOf(solo.day)}`,
		`${tries > MOST_SQUARES ? `🟥×${number(tries - 1)} ` : "🟥".repeat(tries - 1)}🟩`,
		outcome(solo.daily),
		streakOf(solo),
		new URL(".", location.href).href,
	]
		.filter(Boolean)
		.join("\n")
		.replace(/[\u2068\u2069]/g, "");
	const shown = h("p", "lines-kept shared", text);
	async function copy() {
		try {
			await navigator.clipboard.writeText(text);
			toast(t("daily.copied"));
		} catch {
			// Plain HTTP has no clipboard object.
			getSelection()?.selectAllChildren(shown);
			toast(t(document.execCommand("copy") ? "daily.copied" : "daily.selected"));
		}
	}
	const share = () =>
		navigator.share
			? navigator.share({ text }).catch(({ name }) => (name === "AbortError" ? undefined : copy()))
			: copy();
	return [shown, button(t("share"), share, "main big")];
}

/** @param {App} app @param {Session} [from] the table at which it was won */
export function showDaily(app, from) {
	const play = () => deal(app, undefined, from);
	const day = from?.view?.daily?.day;

	/** @param {Wire.Solo} solo */
	function draw(solo) {
		const { tries = 0, solved } = solo.daily;
		if (solved)
			return [...sharing(solo), h("p", "quiet", t("daily.next")), button(t("result.again"), play, "bare")];
		const begun = !from && tables().find((table) => table.day === solo.day && table.in_match);
		const goOn = () => begun && app.enter({ type: "join", table: begun.code, resume: true });
		const about = [dateOf(solo.day), t("daily.try", { number: tries + +!begun }), streakOf(solo)];
		return [
			h("p", {}, t("daily.about")),
			h("p", "quiet", about.filter(Boolean).join(" · ")),
			begun
				? button(t("solo.goOn"), goOn, "main big")
				: button(t(tries ? "solo.again" : "solo.deal"), play, "main big"),
		];
	}
	const load = async () => (await Promise.all([fetchProgress(day), refreshPlayer()]))[0];
	dialog(dealName(day ?? ownDay()), whenLoaded(load, draw));
}

/** @param {string} club */
export function showClubDaily(club) {
	/** @param {Wire.Solo} solo */
	function draw({ day, members }) {
		const rows = Object.entries(members)
			.sort(
				([, a], [, b]) =>
					+!a.solved - +!b.solved || +!b.hints - +!a.hints || Number(a.tries) - Number(b.tries),
			)
			.map(([name, result]) => h("li", {}, h("b", {}, typed(name)), h("span", "quiet", outcome(result))));
		return [
			h("p", "quiet", dateOf(day)),
			rows.length ? h("ul", "day-results", ...rows) : h("p", {}, t("daily.nobody")),
		];
	}
	dialog(
		t("daily.title"),
		whenLoaded(() => fetchProgress(ownDay(), club), draw),
	);
}
