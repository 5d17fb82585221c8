// The ladder's steps, and what each teaches before its deal.
import { ruleMeaning } from "../dialogs/rules.js";
import { dialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { CAST } from "../lib/quick-start.js";
import { maybe, number, t } from "../lib/words.js";
import { rulebook } from "../net/api.js";
import { fetchProgress } from "../net/solo.js";
import { deal } from "./deal.js";
import { whenLoaded } from "./loading.js";

/** @typedef {import("../net/api.js").Rulebook} Rulebook */

/** Where a step is not named after its rule. @type {Record<string, string>} */
const RULE_OF = { call: "last_call", catch: "last_call", challenge: "wild_four" };

/** @param {Wire.LadderStep} step */
const titleOf = ({ name }) =>
	maybe(`ladder.name.${name}`) ?? maybe(`rule.${RULE_OF[name] ?? name}`) ?? maybe(`preset.${name}`) ?? name;

/** In the words of the guide and the house rules, where they say it. @param {Wire.LadderStep} step @param {Rulebook} book */
function lessonOf({ name, rules }, book) {
	const meaning = ruleMeaning(RULE_OF[name] ?? name, { ...book.presets.classic, ...rules }, book);
	if (name === "reverse") return [t("guide.reverse"), t("guide.skip")];
	return [maybe(`ladder.idea.${name}`), meaning];
}

/** @param {Wire.LadderStep} step */
const castOf = ({ bots }) => bots.map((bot, place) => ({ name: CAST[place], bot }));

const load = () => Promise.all([fetchProgress(), rulebook()]);

/** @param {App} app @param {Wire.LadderStep} step @param {number} place from 1 @param {Rulebook} book @param {Session} [from] */
const introduction = (app, step, place, book, from) => [
	h("h3", {}, titleOf(step)),
	h(
		"ul",
		"cast",
		...castOf(step).map((who) =>
			h("li", {}, portrait(who), h("b", {}, who.name), h("small", "quiet", t(`level.${who.bot}`))),
		),
	),
	...lessonOf(step, book).map((text) => text && h("p", {}, text)),
	button(t("solo.deal"), () => deal(app, place, from), "main big"),
];

/** @param {App} app @param {[Wire.Solo, Rulebook]} answer @param {Session} [from] */
function list(app, [{ ladder, steps_won }, book], from) {
	const rows = ladder.map((step, below) => {
		const open = () =>
			dialog(
				t("ladder.step", { number: below + 1 }),
				h("div", "stack solo", ...introduction(app, step, below + 1, book, from)),
			)
				.querySelector(/** @type {"button"} */ (".main"))
				?.focus();
		return h(
			"li",
			{},
			h(
				"button",
				{
					type: "button",
					class: `button${below === steps_won ? " main" : ""}`,
					disabled: below > steps_won,
					onclick: open,
				},
				h("b", {}, number(below + 1)),
				h("span", "title", titleOf(step)),
				below < steps_won && h("span", { role: "img", "aria-label": t("ladder.won") }, "✓"),
				h("span", "faces", ...castOf(step).map(portrait)),
			),
		);
	});
	return [
		h("p", "quiet", t(steps_won < ladder.length ? "ladder.about" : "ladder.done")),
		h("ol", "ladder", ...rows),
	];
}

/** @param {App} app @param {Session} [from] a step just won, whose next is shown at once */
export function showLadder(app, from) {
	const won = from?.view?.challenge;
	const content = whenLoaded(load, ([solo, book]) =>
		won && solo.ladder[won]
			? [
					h("p", "quiet", t("ladder.step", { number: won + 1 })),
					...introduction(app, solo.ladder[won], won + 1, book, from),
				]
			: list(app, [solo, book], from),
	);
	dialog(t("ladder.title"), content);
}
