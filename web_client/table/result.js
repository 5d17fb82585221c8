// A finished round or match. A tap skips whatever is still moving.
import { openReview } from "../dialogs/index.js";
import { button, fill, h, set, write } from "../lib/dom.js";
import { still } from "../lib/looks.js";
import { t } from "../lib/words.js";
import { homeLabel } from "../screens/door.js";
import { findTable } from "../screens/home.js";
import { newMatch } from "./bar.js";
import { clubButton } from "./found.js";
import { verdict } from "./narration.js";
import { confetti, podium } from "./podium.js";
import { tally, won } from "./tally.js";
import { alone } from "./wishes.js";

/** A kind word that is true of this loss. @param {Result} result @param {View} view */
function comfort(result, { you = -1 }) {
	const left = result.hands[you]?.length;
	if (!left || won(result, you)) return "";
	if (result.final) return t("result.wellPlayed");
	if (result.scores[you] >= Math.max(...Object.values(result.scores))) return t("result.stillAhead");
	return left <= 2 ? t("result.close", { count: left }) : t("result.nextOne");
}

/** @param {import("../screens/game.js").Stay} stay @returns {Part} */
export function resultSheet({ app, session, leavePodium }) {
	const title = h("h2", { tabindex: -1 });
	const note = h("p", "quiet");
	const body = h("div", { class: "outcome", tabindex: 0, role: "group", "aria-label": t("result.score") });
	const replay = h("a", { class: "button bare", target: "_blank" }, t("result.replay")); // a tab of its own keeps the seat
	const review = button(t("review.title"), lookBack, "bare");
	const leave = button("", () => (atHome() ? app.home() : leavePodium()), "bare");
	const next = button("", goOn, "main big");
	const wait = h("span", "quiet");
	const founder = clubButton(app, session);
	const party = h("div");
	const sheet = h(
		"div",
		"panel",
		h("header", {}, title, note),
		body,
		h("footer", {}, next, h("div", "row centred", review, replay, wait, leave, founder.el)),
	);
	const el = h("section", { class: "result", onpointerdown: skip }, sheet, party);
	let id = "";
	/** @type {ReturnType<typeof tally> | undefined} */
	let counting;

	const atHome = () => !!session.view && (alone(session.view) || !session.view.may?.includes("start"));

	function goOn() {
		const { may = [], result } = session.view ?? {};
		if (result?.final && session.view?.of_club) {
			if (may.includes("ready")) session.send({ type: "ready" });
			app.home();
		} else if (result?.final && session.view?.open) findTable(app);
		else if (may.includes("start")) newMatch(session);
		else if (result?.final) leavePodium();
		else if (may.includes("ready")) session.send({ type: "ready" });
	}

	function lookBack() {
		const { result, you = 0 } = session.view ?? {};
		if (result?.replay) openReview(result.replay, you);
	}

	function skip() {
		if ("sudden" in el.dataset) return;
		counting?.finish();
		party.replaceChildren();
		for (const animation of el.getAnimations({ subtree: true })) animation.finish();
	}

	return {
		el,
		keys: { enter: () => next.hidden || next.click() },
		update(view, events) {
			const { result, you, may = [] } = view;
			el.hidden = !result;
			if (!result) return;
			const final = !!result.final && result.winner !== undefined;
			if (result.id !== id) {
				id = result.id;
				const live = !still() && !document.hidden && events.length > 0;
				counting = tally(result, view);
				set(el, { class: `result${final ? " final" : ""}${live ? " live" : ""}` });
				fill(
					body,
					...(final ? podium(result, view) : []),
					final ? h("details", {}, h("summary", {}, t("result.lastRound")), counting.el) : counting.el,
				);
				fill(party, live && won(result, you ?? -1) && confetti());
				if (!live || final) counting.finish();
			}
			write(title, verdict(result, view));
			write(note, comfort(result, view));
			set(replay, { hidden: !result.replay, href: `?replay=${result.replay}` });
			review.hidden = !result.replay || you === undefined || result.names[you] !== view.seats[you].name;
			const open = !!result.final || may.includes("ready");
			write(
				next,
				t(
					result.final
						? view.of_club
							? homeLabel(app)
							: "result.again"
						: open
							? "result.ready"
							: "result.waitingForOthers",
				),
			);
			set(next, {
				"data-does": result.final ? "again" : "ready",
				hidden: you === undefined && !result.final,
				"aria-disabled": !open,
			});
			write(leave, t(atHome() ? "home" : "result.lobby"));
			leave.hidden = !result.final || !!view.of_club;
			founder.update(view, events);
		},
		tick(now) {
			if (el.hidden) return;
			const { phase, deadline } = session.view ?? {};
			const timed = phase === "round_over" && deadline && !(session.view && alone(session.view));
			write(
				wait,
				timed ? t("result.nextIn", { count: Math.max(0, Math.ceil((deadline - now) / 1000)) }) : "",
			);
			counting?.tick();
		},
	};
}
