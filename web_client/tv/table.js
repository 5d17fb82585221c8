// One table, for a room to watch. Its size follows the font size around it.
import { cardArt, shape } from "../lib/art.js";
import { h, patch, set, svg, write } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { number, t } from "../lib/words.js";
import { anyoneLeaving } from "../table/absent.js";
import { lastMove, prompt, roundText, story, topCard, verdict } from "../table/narration.js";
import { podium } from "../table/podium.js";
import { queue } from "../table/queue.js";
import { countdown, howToJoin, secondsLeft } from "./parts.js";
import { seatReactions } from "./reactions.js";
import { seatAt } from "./seat.js";

const SHOUT_MS = 3000;
const SHOUTS_WAITING = 2;

/** @param {GameEvent} event */
const worthAShout = ({ type, card }) =>
	card === "W4" || ["called", "catch", "challenged", "jumped_in", "swapped", "rotated"].includes(type);

const arrows = () =>
	svg(
		"svg",
		{ viewBox: "0 0 100 100", "aria-hidden": true },
		...[0, 90, 180, 270].map((turn) =>
			svg("path", {
				d: "M63 5A47 47 0 0 1 93 31m-6.5-2.4l6.5 2.4 1.8-6.6",
				transform: `rotate(${turn} 50 50)`,
			}),
		),
	);

/** @param {View} view */
function piles(view) {
	const { top, color, direction, pile, penalty } = view;
	const way = t(direction === 1 ? "table.clockwise" : "table.anticlockwise");
	return [
		h("div", { class: "direction", role: "img", "aria-label": way, "data-way": direction }, arrows()),
		h(
			"div",
			"tv-piles",
			h("div", { class: "pile", role: "img", "aria-label": t("table.pile", { count: pile }) }, cardArt()),
			h("div", { key: top, class: "top-card", role: "img", "aria-label": topCard(view) }, cardArt(top)),
			!!penalty && h("b", { key: penalty, class: "penalty" }, `+${penalty}`),
		),
		h("p", "in-force", color && shape(color), t(color ? `color.${color}` : "table.anyColor")),
	];
}

/** What lies in the middle of the table. @param {View} view @param {string} link @param {string} code */
function centre(view, link, code) {
	const { phase, result, locked } = view;
	if (phase === "playing") return piles(view);
	if (phase === "match_over" && result) return podium(result, view);
	if (phase === "round_over" && result)
		return [h("p", "tv-points", t("result.points", { count: result.points }))];
	return [locked ? h("h2", {}, t("players.locked")) : link && may(view, "invite") && howToJoin(link, code)];
}

/** @param {string} code @param {string} [title] a club's name for it, in which case the club does the inviting */
export function tableTelevision(code, title) {
	const [heading, seats, middle] = [h("h2"), h("ul", "tv-seats"), h("div", "tv-middle")];
	const [words, waiting] = [h("span"), h("div", "waiting-list")];
	const line = h("p", { class: "tv-line", role: "status" }, words);
	const told = lastMove();
	const clock = countdown("tv.left");
	const reactions = seatReactions();
	const felt = h("div", { class: "felt", dir: "ltr" }, h("div", "cloth"), middle, seats);
	const el = h(
		"section",
		{ key: code, class: "tv-table" },
		h("header", {}, heading, clock.el, waiting),
		felt,
		line,
	);
	/** @type {View | undefined} */
	let shown;
	/** @type {string[]} each gets its time, however fast the bots play */
	let shouts = [];
	let [shoutUntil, latest, seconds] = [0, "", ""];

	/** @param {View} view @param {string} left */
	function drawSeats(view, left) {
		seconds = left;
		const fanned = el.dataset.shape !== "small";
		const taken = Object.keys(view.seats).map(Number);
		set(seats, { "data-count": taken.length });
		patch(
			seats,
			...taken.map((seat) => seatAt(view, seat, { seconds, fanned, reaction: reactions.at(seat) })),
		);
	}

	/** @param {number} now */
	function tick(now) {
		if (!shown) return;
		const { phase, deadline, result, ends_at, paused, held } = shown;
		clock.show(phase === "playing" || phase === "round_over" ? ends_at : undefined, shown.stopped_at ?? now);
		const left = deadline && !paused && !held ? number(secondsLeft(deadline, now)) : "";
		if (reactions.expire(now) || left !== seconds) drawSeats(shown, left);
		const won = result && phase.endsWith("over") && verdict(result, shown);
		const lasting = shown.held_until ? prompt(shown) : won;
		if (lasting) [shouts, shoutUntil] = [[lasting], 0];
		if (now < shoutUntil) return;
		const shout = shouts.shift();
		if (shout) shoutUntil = now + SHOUT_MS;
		const usual = phase === "playing" ? `${latest} ${prompt(shown)}` : "";
		const leaving = anyoneLeaving(shown, now);
		write(words, shout ?? leaving ?? usual);
		line.classList.toggle("shout", !!shout);
		line.classList.toggle("lasting", !!lasting || (!shout && !!leaving));
	}

	/** @param {View} view @param {GameEvent[]} events @param {{link: string, now(): number}} feed */
	function update(view, events, feed) {
		shown = view;
		reactions.hear(view, feed.now());
		const { phase, color } = view;
		const stage = roundText(view);
		const name = title ?? (phase === "lobby" ? t("club.notStarted") : "");
		patch(heading, name && h("span", {}, name), phase !== "lobby" && h("span", "round", stage));
		set(el, { "data-phase": phase, "data-color": phase === "playing" ? (color ?? "") : "" });
		drawSeats(view, seconds);
		patch(waiting, queue(view));
		patch(middle, ...centre(view, title ? "" : feed.link, code));
		latest = told(view, events).at(-1) ?? "";
		const loud = story(view, events.filter(worthAShout)).join(" ");
		if (loud) shouts = [...shouts, loud].slice(-SHOUTS_WAITING);
	}

	/** @param {import("./stage.js").Shape} shape */
	function reshape(shape) {
		set(el, { "data-shape": shape });
		if (shown) drawSeats(shown, seconds);
	}
	return { el, update, tick, reshape };
}
