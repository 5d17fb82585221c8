// A finished round or match. A tap skips whatever is still moving.

import { openDaily, openLadder, openReview } from "../dialogs/index.js";
import { button, fill, h, set, write } from "../lib/dom.js";
import { still } from "../lib/looks.js";
import { isSetRound, isSolo, may } from "../lib/may.js";
import { findTable } from "../lib/quick-start.js";
import { t } from "../lib/words.js";
import { lastProgress } from "../net/solo.js";
import { homeLabel } from "../screens/entry.js";
import { newMatch } from "./bar.js";
import { makeClubButton } from "./make-club.js";
import { verdict } from "./narration.js";
import { confetti, podium } from "./podium.js";
import { decided, tally, wonOverall } from "./tally.js";

/** A kind word that is true of this loss. @param {Result} result @param {View} view */
function comfort(result, { you = -1, seats }) {
	if (result.time_up) return t(result.early ? "result.early" : "result.timeUp");
	if (!seats[you] || seats[you].name !== result.names[you]) return ""; // they only watched it
	const left = result.hands[you]?.length;
	if (!left || wonOverall(result, you)) return "";
	if (result.final) return t("result.nextMatch");
	if (result.scores[you] >= Math.max(...Object.values(result.scores))) return t("result.stillAhead");
	return left <= 2 ? t("result.close", { count: left }) : t("result.nextOne");
}

/** What the main button says. @param {Result} result @param {View} view @param {App} app @returns {import("../lib/words.js").Key} */
function nextLabel(result, view, app) {
	if (!result.final) return may(view, "ready") ? "result.ready" : "result.waitingForOthers";
	if (view.of_club) return homeLabel(app);
	if (!isSetRound(view)) return view.you === undefined ? "result.lobby" : "result.again";
	if (!wonOverall(result, view.you ?? -1)) return "solo.again";
	if (view.daily) return "daily.share";
	return view.challenge === lastProgress().steps ? "ladder.title" : "ladder.next";
}

/** @param {TableContext} context @returns {Part} */
export function resultSheet({ app, session, leavePodium }) {
	const title = h("h2", { tabindex: -1 });
	const note = h("p", "quiet");
	const body = h("div", { class: "outcome", tabindex: 0, role: "group", "aria-label": t("result.score") });
	const replay = h("a", { class: "button bare", target: "_blank" }, t("result.replay")); // a tab of its own keeps the seat
	const review = button(t("review.title"), lookBack, "bare");
	const leave = button("", () => (atHome() ? goHome() : leavePodium()), "bare");
	const next = button("", goOn, "main big");
	const wait = h("span", "quiet");
	const makeClub = makeClubButton(app, session);
	const confettiLayer = h("div");
	const sheet = h(
		"div",
		"panel",
		h("header", {}, title, note),
		body,
		h("footer", {}, next, h("div", "row centred", review, replay, wait, leave, makeClub.el)),
	);
	const el = h("section", { class: "result", onpointerdown: skip }, sheet, confettiLayer);
	let id = "";
	/** @type {ReturnType<typeof tally> | undefined} */
	let counting;

	const atHome = () => isSolo(session.view) || !may(session.view, "start");

	/** Whoever goes home is not dealt into the next match. */
	function goHome() {
		session.send({ type: "leave" }, true);
		app.home();
	}

	function goOn() {
		const { view } = session;
		const final = view?.result?.final;
		if (final && isSetRound(view)) {
			if (!view.result || !wonOverall(view.result, view.you ?? -1)) newMatch({ app, session });
			else (view.daily ? openDaily : openLadder)(app, session);
		} else if (final && view.of_club) {
			if (may(view, "ready")) session.send({ type: "ready" });
			app.home();
		} else if (final && view.open) findTable(app);
		else if (may(view, "start")) newMatch({ app, session });
		else if (final) leavePodium();
		else if (may(view, "ready")) session.send({ type: "ready" });
	}

	function lookBack() {
		const { result, you = 0 } = session.view ?? {};
		if (result?.replay) openReview(result.replay, you);
	}

	function skip() {
		if ("sudden" in el.dataset) return;
		counting?.finish();
		confettiLayer.replaceChildren();
		for (const animation of el.getAnimations({ subtree: true })) animation.finish();
	}

	return {
		el,
		keys: { enter: () => next.hidden || next.click() },
		update(view, events) {
			const { result, you } = view;
			el.hidden = !result;
			if (!result) return;
			const final = !!result.final && decided(result);
			if (result.id !== id) {
				id = result.id;
				write(note, comfort(result, view));
				const day = wonOverall(result, you ?? -1) && view.daily?.day;
				if (day)
					import("../solo/daily.js")
						.then(async ({ summary }) => write(note, await summary(day)))
						.catch(() => {}); // Share asks again, and says what went wrong
				const ofRound =
					result.time_up && h("p", "quiet", verdict({ ...result, final: false, places: undefined }, view));
				const live = !still() && !document.hidden && events.length > 0;
				counting = tally(result, view);
				set(el, { class: `result${final ? " final" : ""}${live ? " live" : ""}` });
				fill(
					body,
					...(final ? podium(result, view) : []),
					final
						? h("details", {}, h("summary", {}, t("result.lastRound")), ofRound, counting.el)
						: counting.el,
				);
				fill(confettiLayer, live && wonOverall(result, you ?? -1) && confetti());
				if (!live || final) counting.finish();
			}
			write(title, verdict(result, view));
			set(replay, { hidden: !result.replay, href: `?replay=${result.replay}` });
			review.hidden = !result.replay || you === undefined || result.names[you] !== view.seats[you].name;
			const open = !!result.final || may(view, "ready");
			write(next, t(nextLabel(result, view, app)));
			set(next, {
				"data-does": result.final ? "again" : "ready",
				hidden: you === undefined && !result.final,
				"aria-disabled": !open,
			});
			write(leave, t(atHome() ? "home" : "result.lobby"));
			leave.hidden = !result.final || !!view.of_club;
			makeClub.update(view, events);
		},
		tick(now) {
			if (el.hidden) return;
			const { phase, deadline } = session.view ?? {};
			const timed = phase === "round_over" && deadline && !isSolo(session.view);
			write(
				wait,
				timed ? t("result.nextIn", { count: Math.max(0, Math.ceil((deadline - now) / 1000)) }) : "",
			);
			counting?.tick();
		},
	};
}
