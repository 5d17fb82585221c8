// A finished round: every hand, and how the points add up.
import { smallCard } from "../lib/art.js";
import { button, h, refresh, set, write } from "../lib/dom.js";
import { replayLink, showFairness } from "../dialogs/guide.js";
import { say, words } from "../lib/words.js";
import { verdict } from "./narration.js";

/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** @param {Result} result @param {string} seat */
function row({ names, hands, values, scores, winner, points }, seat) {
	const won = +seat === winner;
	const cards = (hands[seat] ?? []).map((card, i) =>
		h("span", "worth", smallCard(card), `${values[seat][i]}`),
	);
	return h(
		"li",
		won ? "winner" : "",
		h("bdi", "name", names[seat]),
		h(
			"span",
			"cards",
			...cards,
			won && say.adds(Object.values(values).map(sum), points),
			cards.length > 1 && h("b", {}, `= ${sum(values[seat])}`),
		),
		h("span", "total", h("small", "quiet", words.score), h("b", {}, `${scores[seat]}`)),
	);
}

/** @param {import("../net/session.js").Session} session @returns {Part} */
export function resultSheet(session) {
	let open = false;
	const title = h("h2", { tabindex: -1 });
	const rows = h("ul", { class: "tally", tabindex: 0, "aria-label": words.score });
	const next = button(
		"",
		() => open && session.send({ type: session.view?.may?.includes("start") ? "start" : "ready" }),
		"main",
	);
	const wait = h("span", "quiet");
	const extras = h("div", "row extras");
	const el = h("section", "result panel", title, rows, h("div", "row", extras, wait, next));
	return {
		el,
		keys: { enter: () => next.hidden || next.click() },
		update(view) {
			const { result, you, phase, may = [] } = view;
			el.hidden = !result;
			if (!result) return;
			el.classList.toggle("final", !!result.final && result.winner !== undefined);
			write(title, verdict(result, view));
			const seats = Object.keys(result.names).sort((a, b) => result.scores[b] - result.scores[a]);
			refresh(rows, result.id, () => seats.map((seat) => row(result, seat)));
			const { replay, commitment, seed } = result;
			refresh(extras, result.id, () => [
				commitment &&
					button(h("u", {}, say.sealed(commitment)), () => showFairness(commitment, seed), "bare"),
				replay && replayLink(replay, words.replay),
			]);
			const rematch = may.includes("start");
			open = rematch || may.includes("ready");
			write(
				next,
				rematch ? words.rematch : !open ? words.waitingForOthers : result.final ? words.isReady : words.ready,
			);
			set(next, { hidden: phase === "lobby" || you === undefined, "aria-disabled": !open });
		},
		tick(now) {
			const { phase, deadline } = session.view ?? {};
			write(
				wait,
				phase === "round_over" && deadline ? say.nextIn(Math.max(0, Math.ceil((deadline - now) / 1000))) : "",
			);
		},
	};
}
