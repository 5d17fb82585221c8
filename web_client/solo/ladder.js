// The ladder: its path, what each step teaches before its deal, and the stars after it.
import { ruleMeaning } from "../dialogs/rules.js";
import { COLORS } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { still } from "../lib/looks.js";
import { myFace } from "../lib/player.js";
import { CAST } from "../lib/quick-start.js";
import { maybe, number, t } from "../lib/words.js";
import { rulebook } from "../net/api.js";
import { fetchProgress } from "../net/solo.js";
import { deal } from "./deal.js";
import { whenLoaded } from "./loading.js";
import { celebrateNew, prizes } from "./prizes.js";
import { conditions, MOST_STARS, star, stars } from "./stars.js";

/** @typedef {import("../net/api.js").Rulebook} Rulebook */

const STOPS_IN_A_ROW = 3;
const PARTNER = 1; // of the bots, the one who sits opposite
const STARS_LAND_MS = 2200;

/** Where a step is not named after its rule. @type {Record<string, string>} */
const RULE_OF = { call: "last_call", catch: "last_call", challenge: "wild_four" };

/** @param {Wire.LadderStep} step */
const titleOf = ({ name }) =>
	maybe(`ladder.name.${name}`) ?? maybe(`rule.${RULE_OF[name] ?? name}`) ?? maybe(`preset.${name}`) ?? name;

/** In the words of the guide and the house rules, where they say it. @param {Wire.LadderStep} step @param {Rulebook} book */
function lessonOf({ name, rules }, book) {
	const meaning = ruleMeaning(RULE_OF[name] ?? name, { ...book.presets.classic, ...rules }, book);
	if (name === "reverse") return [t("guide.reverse"), t("guide.skip")];
	return [rules.teams ? t("ladder.partner", { name: CAST[PARTNER] }) : maybe(`ladder.idea.${name}`), meaning];
}

/** @param {Wire.LadderStep} step */
const castOf = ({ bots }) => bots.map((bot, place) => ({ name: CAST[place], bot }));

const load = () => Promise.all([fetchProgress(), rulebook()]);

/** @param {App} app @param {[Wire.Solo, Rulebook]} answer @param {number} place from 1 @param {Session} [from] */
function introduction(app, [solo, book], place, from) {
	const step = solo.ladder[place - 1];
	const cast = castOf(step).map((who, seat) =>
		h(
			"li",
			{},
			portrait(who),
			h("b", {}, who.name),
			h("small", "quiet", t(`level.${who.bot}`)),
			step.rules.teams && seat === PARTNER && h("small", "on-my-side", t("team.partner")),
		),
	);
	return [
		h("h3", {}, titleOf(step)),
		h("ul", "cast", ...cast),
		...lessonOf(step, book).map((text) => text && h("p", {}, text)),
		conditions(step.goal, solo.stars[place - 1]),
		button(t("solo.deal"), () => deal(app, place, from), "main big"),
	];
}

/**
 * Draw one stop of the path, which winds upwards from side to side.
 * @param {Wire.Solo} solo @param {number} below how many steps come before it @param {() => void} open
 */
function stop({ ladder, steps_won, stars: best }, below, open) {
	const [row, along] = [Math.floor(below / STOPS_IN_A_ROW), below % STOPS_IN_A_ROW];
	const [back, next] = [row % 2 === 1, below === steps_won];
	const el = h(
		"li",
		{
			class: COLORS[below % COLORS.length],
			"data-road": below < ladder.length - 1 && (along < STOPS_IN_A_ROW - 1 ? "on" : "up"),
			"data-back": back,
			"data-won": below < steps_won,
			"data-mood": best[below] === MOST_STARS && "glad",
		},
		h(
			"button",
			{
				type: "button",
				class: next ? "main" : "",
				"aria-current": next ? "step" : undefined,
				disabled: below > steps_won,
				onclick: open,
			},
			h(
				"span",
				"stone",
				h("b", {}, number(below + 1)),
				...castOf(ladder[below]).map(portrait),
				next && h("span", "climber", portrait({ name: "", face: myFace() })),
			),
			below <= steps_won && stars(best[below]),
			h("span", "title", titleOf(ladder[below])),
		),
	);
	el.style.gridArea = `${Math.ceil(ladder.length / STOPS_IN_A_ROW) - row} / ${back ? STOPS_IN_A_ROW - along : along + 1}`;
	return el;
}

/** @param {App} app @param {[Wire.Solo, Rulebook]} answer @param {Session} [from] */
function path(app, answer, from) {
	const [solo] = answer;
	const [won, most] = [solo.stars.reduce((sum, count) => sum + count), solo.ladder.length * MOST_STARS];
	/** @param {number} place */
	const open = (place) =>
		dialog(
			t("ladder.step", { number: place }),
			h("div", "stack solo", ...introduction(app, answer, place, from)),
		)
			.querySelector(/** @type {"button"} */ (".main"))
			?.focus();
	const words =
		won === most ? "prize.unicorn.won" : solo.steps_won < solo.ladder.length ? "ladder.about" : "ladder.done";
	// The path takes the focus first, or it would take it from the celebration.
	setTimeout(() => celebrateNew(solo));
	return [
		h(
			"p",
			"star-count",
			h("span", "quiet", t(words)),
			h("b", {}, star(true), t("ladder.stars", { number: won, most })),
		),
		prizes(solo),
		h("ol", "ladder", ...solo.ladder.map((_, below) => stop(solo, below, () => open(below + 1)))),
	];
}

/** @param {App} app @param {Session} [from] a step just won, whose next is shown at once */
export function showLadder(app, from) {
	const won = from?.view?.challenge;
	const content = whenLoaded(load, (answer) =>
		won && answer[0].ladder[won]
			? [h("p", "quiet", t("ladder.step", { number: won + 1 })), ...introduction(app, answer, won + 1, from)]
			: path(app, answer, from),
	);
	dialog(t("ladder.title"), content);
}

/**
 * Fetch what a step's result needs, and give a function that describes its stars.
 * @param {App} app @param {Session} session @param {number} place @param {Result} result
 */
export async function starsOfResult(app, session, place, { id, stars: won = 0, reached }) {
	const solo = await fetchProgress();
	const isOnShow = () => session.view?.result?.id === id && document.querySelector(".stars-won");
	setTimeout(() => isOnShow() && celebrateNew(solo), still() ? 0 : STARS_LAND_MS);
	return () =>
		h(
			"div",
			{ key: "stars", class: "stars-won" },
			stars(won),
			conditions(solo.ladder[place - 1].goal, won, reached),
			won > 0 && won < MOST_STARS && button(t("solo.again"), () => deal(app, place, session)),
		);
}
