// A finished round or match. A tap skips whatever is still moving.

import { openReview } from "../dialogs/index.js";
import { button, fill, h, patch, set, write } from "../lib/dom.js";
import { still } from "../lib/looks.js";
import { may, offered } from "../lib/may.js";
import { t } from "../lib/words.js";
import { absentAtStart, withoutThem } from "./absent.js";
import { newMatch } from "./bar.js";
import { makeClubButton } from "./make-club.js";
import { addressed, verdict } from "./narration.js";
import { onward } from "./onward.js";
import { showPanel } from "./panel.js";
import { confetti, podium } from "./podium.js";
import { iWantOneMore, wantOneMore, whoWantsOneMore } from "./rematch.js";
import { sound } from "./sound.js";
import { countAfter, decided, tally, wonOverall } from "./tally.js";

/** A kind word that is true of this loss. @param {Result} result @param {View} view */
function comfort(result, view) {
	const [{ seats }, you = -1] = [view, addressed(view)];
	const ending = result.time_up ? [t(result.early ? "result.early" : "result.timeUp")] : [];
	if (result.unscored && !result.no_winner) ending.push(t("result.unscored"));
	if (ending.length || result.no_winner) return ending.join(" ");
	if (!seats[you] || seats[you].name !== result.names[you]) return ""; // they only watched it
	const left = result.hands[you]?.length;
	if (!left || result.stood_in?.includes(you) || wonOverall(result, you)) return "";
	if (result.final) return view.daily || view.challenge ? "" : t("result.nextMatch");
	if (result.scores[you] >= Math.max(...Object.values(result.scores))) return t("result.stillAhead");
	return left <= 2 ? t("result.close", { count: left }) : t("result.nextOne");
}

/** @param {Result} result */
const hasPodium = (result) => !!result.final && decided(result);

/** The tally, and after a match the podium above it. @param {Result} result @param {View} view @param {number} turned @param {Element} [stars] on the ladder, they take the podium's place */
function outcome(result, view, turned, stars) {
	const cards = tally(result, view, turned);
	if (!hasPodium(result)) return [cards];
	if (result.unscored) return podium(result, view);
	const ofRound =
		result.time_up && h("p", "quiet", verdict({ ...result, final: false, places: undefined }, view));
	return [
		...(stars ? [stars] : podium(result, view)),
		h("details", { key: result.id }, h("summary", {}, t("result.lastRound")), ofRound, cards),
	];
}

/** @param {TableContext} context @returns {Part} */
export function resultSheet(context) {
	const { app, session, leavePodium } = context;
	const title = h("h2", { tabindex: -1 });
	const note = h("p", "quiet");
	const body = h("div", { class: "outcome", tabindex: 0, role: "group", "aria-label": t("result.score") });
	const replay = h("a", { class: "button bare", target: "_blank" }, t("result.replay")); // a tab of its own keeps the seat
	const review = button(t("review.title"), lookBack, "bare");
	const leave = button("", () => (offered(session.view, "lobby") ? leavePodium() : goHome()), "bare");
	const next = button("", () => session.view && onward(session.view).go(context), "main big");
	const wait = h("span", "quiet");
	const makeClub = makeClubButton(app, session);
	const [absent, oneMore] = [h("div"), h("div", { role: "status" })];
	const startNow = button(t("again.startNow"), () => newMatch(context), "bare");
	const confettiLayer = h("div");
	const sheet = h(
		"div",
		"panel",
		h("header", {}, title, note),
		body,
		h(
			"footer",
			{},
			oneMore,
			next,
			absent,
			h("div", "row centred", startNow, review, replay, wait, leave, makeClub.el),
		),
	);
	const el = h("section", { class: "result", onpointerdown: skip }, sheet, confettiLayer);
	let id = "";
	let [shownAt, turned] = [0, 0];
	let daySummary = "";
	/** @type {(() => Element) | undefined} */
	let stars;

	/** Whoever goes home is not dealt into the next match. */
	function goHome() {
		session.send({ type: "leave" }, true);
		app.home();
	}

	function drawOutcome() {
		const { view } = session;
		if (!view?.result) return;
		write(note, daySummary || comfort(view.result, view));
		patch(body, ...outcome(view.result, view, turned, stars?.()));
	}

	/** Start the count or the confetti for a new result. @param {Result} result @param {View} view @param {boolean} live */
	function begin(result, { you = -1, daily, challenge, onward }, live) {
		const final = hasPodium(result);
		[id, daySummary, stars] = [result.id, "", undefined];
		[shownAt, turned] = [performance.now(), live && !final ? 0 : Infinity];
		set(el, { class: `result${final ? " final" : ""}${live ? " live" : ""}` });
		fill(confettiLayer, live && wonOverall(result, you) && confetti());
		if (onward === "share" && daily)
			import("../solo/daily.js")
				.then(async ({ summary }) => {
					daySummary = await summary(daily.day);
					drawOutcome();
				})
				.catch(() => {}); // Share asks again, and says what went wrong
		if (challenge && you >= 0 && result.stars !== undefined)
			import("../solo/ladder.js")
				.then(async ({ starsOfResult }) => {
					stars = await starsOfResult(app, session, challenge, result);
					drawOutcome();
				})
				.catch(() => {}); // the podium stays, and the ladder shows the stars
	}

	function lookBack() {
		const { result, you = 0 } = session.view ?? {};
		if (result?.replay) openReview(result.replay, you);
	}

	function skip() {
		if ("sudden" in el.dataset) return;
		turned = Infinity;
		drawOutcome();
		confettiLayer.replaceChildren();
		for (const animation of el.getAnimations({ subtree: true })) animation.finish();
	}

	return {
		el,
		keys: { enter: () => next.hidden || next.click() },
		update(view, events) {
			const { result, you } = view;
			showPanel(el, "result", !!result);
			if (!result) return;
			if (result.id !== id) begin(result, view, !still() && !document.hidden && events.length > 0);
			drawOutcome();
			write(title, verdict(result, view));
			set(replay, { hidden: !result.replay, href: `?replay=${result.replay}` });
			review.hidden = !result.replay || you === undefined || result.names[you] !== view.seats[you].name;
			const open = !!result.final || may(view, "ready");
			const asked = view.onward === "rematch" && iWantOneMore(view);
			write(next, t(asked ? "result.waitingForOthers" : onward(view).label));
			next.classList.toggle("asked", asked);
			patch(oneMore, whoWantsOneMore(view));
			startNow.hidden = !(may(view, "start") && view.onward === "rematch" && wantOneMore(view).length);
			set(next, {
				"data-does": result.final ? "again" : "ready",
				hidden: you === undefined && !result.final,
				"aria-disabled": !open,
				"aria-pressed": view.onward === "rematch" ? asked : undefined,
			});
			write(leave, t(offered(view, "lobby") ? "result.lobby" : "home"));
			leave.hidden = !result.final || view.onward === "club";
			patch(
				absent,
				withoutThem(absentAtStart(view), () => newMatch(context, true)),
			);
			makeClub.update(view, events);
		},
		tick(now) {
			if (el.hidden) return;
			const { phase, deadline, result } = session.view ?? {};
			const timed = phase === "round_over" && deadline && !offered(session.view, "hold");
			write(
				wait,
				timed ? t("result.nextIn", { count: Math.max(0, Math.ceil((deadline - now) / 1000)) }) : "",
			);
			const count = result && countAfter(result, performance.now() - shownAt);
			if (!count || count.turned <= turned) return;
			turned = count.turned;
			drawOutcome();
			sound("count", 0, Math.floor(6 * count.share));
		},
	};
}
