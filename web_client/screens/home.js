import { cardArt } from "../lib/art.js";
import { showBoard } from "../dialogs/board.js";
import { dialog } from "../lib/dialog.js";
import { button, field, h, select } from "../lib/dom.js";
import { showGuide } from "../dialogs/guide.js";
import { ruleList } from "../table/rules.js";
import { showStats } from "../dialogs/stats.js";
import { recall, remember } from "../lib/storage.js";
import { levels, words } from "../lib/words.js";
import { nameScreen } from "./door.js";

const NO_CLOCK = { turn_seconds: 0 };
const DAY_MS = 86400000;

/** A choice that this device remembers. @param {string} name @param {Record<string, string>} options @param {string} usual */
function remembered(name, options, usual) {
	const last = recall(name, usual);
	return select(options, Object.hasOwn(options, last) ? last : usual, (value) => remember(name, value));
}

/** A table's code is ten characters; any more are a code that moves a seat. @param {string} typed */
export function entryFor(typed) {
	const [, table = typed, move = ""] = typed.match(/table=([^&#]*)(?:.*#move=(.*))?/) ?? [];
	const code = (table + move).replace(/%20|[^a-z\d]/gi, "");
	return { type: "join", table: code.slice(0, 10), move_code: code.slice(10, 20) || undefined, resume: true };
}

function chooseRules() {
	const list = ruleList((rules) => {
		remember("soloRules", rules);
		list.show(rules, true);
	}, NO_CLOCK);
	list.show(recall("soloRules", NO_CLOCK), true);
	dialog(words.rules, list.el);
}

/** @param {import("./door.js").Doors} doors @returns {Part} */
export function homeScreen(doors) {
	const count = remembered("bots", { 1: "1", 2: "2", 3: "3" }, "3");
	const level = remembered("level", levels, "normal");
	const code = h("input", {
		"aria-label": words.haveCode,
		placeholder: words.haveCode,
		autocapitalize: "characters",
		autocomplete: "off",
		required: true,
	});
	const { table, at } = recall("game", { table: "", at: 0 });
	const playNow = () =>
		doors.enter({
			type: "create",
			name: recall("name", "") || words.defaultName,
			rules: recall("soloRules", NO_CLOCK),
			bots: Array(+count.value).fill(level.value),
		});
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		doors.enter(entryFor(code.value));
	};
	const el = h(
		"main",
		"door home",
		h(
			"div",
			"hero",
			h("div", "spread", ...["r1", "yR", "W", "gS", "b4"].map((card) => cardArt(card))),
			h("h1", {}, words.title),
			h("p", "quiet", words.tagline),
		),
		h(
			"div",
			"stack",
			!!table &&
				Date.now() - at < DAY_MS &&
				button(words.resume, () => doors.enter(entryFor(`${table}`)), "resume"),
			h(
				"div",
				"panel",
				button(words.playNow, playNow, "main"),
				h(
					"div",
					"row",
					field(words.opponents, count, "inline"),
					field(words.level, level, "inline"),
					button(words.rules, chooseRules, "bare"),
				),
			),
			button(words.withFriends, () => doors.show(nameScreen(doors))),
			h("form", { class: "inline", onsubmit }, code, h("button", "button", words.join)),
			h(
				"div",
				"row",
				button(words.guide, () => showGuide(), "bare"),
				button(words.board, showBoard, "bare"),
				button(words.stats, showStats, "bare"),
			),
		),
	);
	return { el, keys: { n: playNow }, update() {} };
}
