// A finished round: every hand, and how the points add up.

import { openFairness } from "../dialogs/index.js";
import { smallCard } from "../lib/art.js";
import { button, h, refresh, set, write } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { sealed, verdict } from "./narration.js";

/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** It opens in a tab of its own, so the seat is kept. @param {string} id @param {string} label */
export const replayLink = (id, label) =>
	h("a", { class: "button", href: `?replay=${id}`, target: "_blank" }, label);

/** @param {Result} result @param {string} seat */
function row({ names, hands, values, scores, winner, points }, seat) {
	const won = +seat === winner;
	const parts = Object.values(values).map(sum);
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
			won && t(parts.length > 1 ? "result.sum" : "result.points", { sum: parts.join(" + "), count: points }),
			cards.length > 1 && h("b", {}, `= ${sum(values[seat])}`),
		),
		h("span", "total", h("small", "quiet", t("result.score")), h("b", {}, `${scores[seat]}`)),
	);
}

/** @param {import("../net/session.js").Session} session @returns {Part} */
export function resultSheet(session) {
	let open = false;
	const title = h("h2", { tabindex: -1 });
	const rows = h("ul", { class: "tally", tabindex: 0, "aria-label": t("result.score") });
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
				commitment && button(h("u", {}, sealed(commitment)), () => openFairness(commitment, seed), "bare"),
				replay && replayLink(replay, t("replay.title")),
			]);
			const rematch = may.includes("start");
			open = rematch || may.includes("ready");
			write(
				next,
				rematch
					? t("result.rematch")
					: !open
						? t("result.waitingForOthers")
						: result.final
							? t("seat.isReady")
							: t("result.ready"),
			);
			set(next, {
				"data-does": rematch ? "start" : "ready",
				hidden: phase === "lobby" || you === undefined,
				"aria-disabled": !open,
			});
		},
		tick(now) {
			const { phase, deadline } = session.view ?? {};
			write(
				wait,
				phase === "round_over" && deadline
					? t("result.nextIn", { count: Math.max(0, Math.ceil((deadline - now) / 1000)) })
					: "",
			);
		},
	};
}
