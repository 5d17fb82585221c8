// How to play, under the rules that are in force.
import { smallCard } from "../lib/art.js";
import { liveDialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { setting } from "../lib/player.js";
import { t, textsOf } from "../lib/words.js";
import { rulebook } from "../net/api.js";
import { showFairness } from "./fairness.js";
import { showKeys } from "./keys.js";
import { callSlots, ruleMeaning, showRules } from "./rules.js";

/** @type {Record<string, string>} */
const EXAMPLES = {
	stacking: "rD gD",
	seven_zero: "y7 b0",
	jump_in: "g5 g5",
	wild_four: "W4",
	cross_stacking: "rD W4",
	finish_on: "b3",
	first_card: "yS",
};
const TOLD_ELSEWHERE = [
	"target",
	"starting_hand",
	"turn_seconds",
	"draw_until_playable",
	"play_drawn",
	"call_penalty",
];

/** @param {string} cards @param {string[]} sentences */
const lesson = (cards, ...sentences) =>
	h("p", "lesson", cards && h("span", {}, ...cards.split(" ").map(smallCard)), sentences.join(" "));

/** @param {string} title @param {HTMLElement[]} lessons */
const topic = (title, ...lessons) => (lessons.length ? [h("h3", {}, title), ...lessons] : []);

/** @param {Session} [session] this table's, if there is a table */
export async function showGuide(session) {
	const book = await rulebook().catch(() => toast(t("net.failed")));
	if (book) liveDialog(t("guide.title"), () => guide(book, session));
}

/** @param {import("../net/api.js").Rulebook} book @param {Session} [session] */
function guide(book, session) {
	const view = session?.view;
	const { classic } = book.presets;
	const rules = { ...classic, ...(view?.rules ?? setting("soloRules")) };
	const unusual = Object.keys(textsOf("rule")).filter(
		(rule) => rules[rule] !== classic[rule] && rules[rule] !== "off" && !TOLD_ELSEWHERE.includes(rule),
	);
	const howAMatchEnds = rules.target ? t("guide.target", { target: +rules.target }) : t("guide.oneRound");
	return [
		lesson("", t("guide.goal")),
		...topic(
			t("guide.turn"),
			lesson("r7 r2 b2", t("guide.match")),
			lesson(
				"",
				t(rules.draw_until_playable ? "guide.drawUntil" : "guide.drawOne"),
				t(
					rules.play_drawn ? (rules.must_play ? "guide.mustPlayDrawn" : "guide.playDrawn") : "guide.drawEnds",
				),
			),
		),
		...topic(
			t("guide.cards"),
			lesson("gS", t("guide.skip")),
			lesson("yR", t("guide.reverse")),
			lesson("bD", t("guide.drawTwo")),
			lesson("W", t("guide.wild")),
			lesson("W4", t("guide.wildFour")),
		),
		...topic(
			t("guide.here"),
			...unusual.map((rule) => lesson(EXAMPLES[rule] ?? "", ruleMeaning(rule, rules, book))),
		),
		...topic(
			t("guide.lastCard"),
			lesson("", rules.last_call === "off" ? t("guide.noCall") : t("guide.call", callSlots(rules, book))),
		),
		...topic(
			t("guide.scoring"),
			lesson(
				"g9 rS W",
				t(rules.teams ? "guide.teamValues" : "guide.values"),
				view?.daily || view?.challenge ? "" : howAMatchEnds,
			),
		),
		...topic(t("guide.controls"), lesson("", t("guide.tap"))),
		...topic(t("guide.advice"), ...Object.values(textsOf("advice")).map((text) => lesson("", text))),
		h(
			"div",
			"chips",
			session && button(t("rules.title"), () => showRules(session), "chip"),
			button(t("keys.title"), () => showKeys(view), "chip"),
			button(t("fair.title"), () => showFairness(view?.commitment, view?.result?.seed), "chip"),
		),
	];
}
