// One table, for a room to watch. Its size follows the font size around it.
import { cardArt, shape } from "../lib/art.js";
import { h, patch, set, typed, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { may } from "../lib/may.js";
import { number, t } from "../lib/words.js";
import { anyoneLeaving } from "../table/absent.js";
import { lastMove, prompt, story, topCard, verdict } from "../table/narration.js";
import { podium } from "../table/podium.js";
import { queue } from "../table/queue.js";
import { countdown, howToJoin, secondsLeft } from "./parts.js";

const SHOUT_MS = 3000;
const SHOUTS_WAITING = 2;

/** @param {GameEvent} event */
const worthAShout = ({ type, card }) =>
	card === "W4" || ["called", "catch", "challenged", "jumped_in", "swapped", "rotated"].includes(type);

/** @param {View} view @param {string} seat @param {string} seconds left for this turn */
function player({ seats, turn, phase }, seat, seconds) {
	const who = seats[seat];
	const playing = phase === "playing";
	const toPlay = playing && +seat === turn;
	return h(
		"li",
		{ key: seat, "aria-current": toPlay, "data-seat": seat },
		portrait(who),
		typed(who.name, "who"),
		playing &&
			h("b", { role: "img", "aria-label": t("cards", { count: who.cards }) }, cardArt(), number(who.cards)),
		h(
			"small",
			{},
			phase !== "lobby" && h("span", {}, t("seat.points", { count: who.score })),
			who.team !== undefined && h("span", {}, t(who.team ? "team.moon" : "team.sun")),
			(who.bot || who.program) && h("span", {}, t("seat.bot")),
			who.away && h("span", {}, t("seat.away")),
			playing && who.called && who.cards === 1 && h("span", "one", t("seat.one")),
		),
		toPlay && h("span", { class: "tv-seconds", role: "timer" }, seconds),
	);
}

/** @param {View} view */
function piles(view) {
	const { top, color, direction, pile, penalty } = view;
	const way = t(direction === 1 ? "table.clockwise" : "table.anticlockwise");
	return [
		h(
			"div",
			"tv-piles",
			h("div", { role: "img", "aria-label": t("table.pile", { count: pile }) }, cardArt(), number(pile ?? 0)),
			h("div", { class: "top-card", role: "img", "aria-label": topCard(view) }, cardArt(top)),
			!!penalty && h("b", {}, `+${penalty}`),
		),
		h("p", "in-force", color && shape(color), t(color ? `color.${color}` : "table.anyColor")),
		h("p", { class: "tv-way", role: "img", "aria-label": way }, direction === 1 ? "↻" : "↺"),
	];
}

/** What lies in the middle of the table. @param {View} view @param {string} link @param {string} code */
function centre(view, link, code) {
	const { phase, result, locked } = view;
	if (phase === "playing") return piles(view);
	if (phase === "match_over" && result) return podium(result, view);
	if (phase === "round_over" && result)
		return [h("p", "tv-points", t("result.points", { count: result.points }))];
	return [locked ? h("h2", {}, t("players.locked")) : may(view, "invite") && howToJoin(link, code)];
}

/** @param {string} code @param {string} [title] a club's name for it */
export function tableTelevision(code, title) {
	const [heading, seats, middle] = [h("h2"), h("ul", "tv-seats"), h("div", "tv-middle")];
	const [words, waiting] = [h("span"), h("div")];
	const line = h("p", { class: "tv-line", role: "status" }, words);
	const told = lastMove();
	const clock = countdown("tv.left");
	const cloth = h("div", { class: "tv-cloth", dir: "ltr" }, seats, middle);
	const el = h(
		"section",
		{ key: `large ${code}`, class: "tv-table" },
		h("header", {}, heading, waiting, clock.el),
		cloth,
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
		patch(seats, ...Object.keys(view.seats).map((seat) => player(view, seat, left)));
	}

	/** @param {number} now */
	function tick(now) {
		if (!shown) return;
		const { phase, deadline, result, ends_at, paused, held } = shown;
		clock.show(phase === "playing" || phase === "round_over" ? ends_at : undefined, shown.stopped_at ?? now);
		const left = deadline && !paused && !held ? number(secondsLeft(deadline, now)) : "";
		if (left !== seconds) drawSeats(shown, left);
		const won = result && phase.endsWith("over") && verdict(result, shown);
		const lasting = shown.held_until ? prompt(shown) : won;
		if (lasting) [shouts, shoutUntil] = [[lasting], 0];
		if (now < shoutUntil) return;
		const shout = shouts.shift();
		if (shout) shoutUntil = now + SHOUT_MS;
		const usual = phase === "playing" ? `${latest} ${prompt(shown)}` : "";
		write(words, shout ?? anyoneLeaving(shown, now) ?? usual);
		line.classList.toggle("shout", !!shout);
	}

	/** @param {View} view @param {GameEvent[]} events @param {string} link */
	function update(view, events, link) {
		shown = view;
		const { phase, round, rules, color } = view;
		const stage = rules.target ? t("table.round", { round, target: +rules.target }) : t("table.oneRound");
		const name = title ?? (phase === "lobby" ? t("club.notStarted") : "");
		write(heading, [name, phase !== "lobby" && stage].filter(Boolean).join(" · "));
		set(el, { "data-phase": phase, "data-color": phase === "playing" ? (color ?? "") : "" });
		drawSeats(view, seconds);
		patch(waiting, queue(view));
		patch(middle, ...centre(view, link, code));
		latest = told(view, events).at(-1) ?? "";
		const loud = story(view, events.filter(worthAShout)).join(" ");
		if (loud) shouts = [...shouts, loud].slice(-SHOUTS_WAITING);
	}
	return { el, update, tick };
}
