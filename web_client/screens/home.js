import { openBoard, openGuide, openSoloRules, openStats } from "../dialogs/index.js";
import { cardArt } from "../lib/art.js";
import { button, field, h, select } from "../lib/dom.js";
import { recall, remember } from "../lib/storage.js";
import { t, textsOf } from "../lib/words.js";
import { nameScreen } from "./door.js";

export const NO_CLOCK = { turn_seconds: 0 };
const DAY_MS = 86400000;

/** A choice that this device remembers. @param {string} name @param {Record<string, string>} options @param {string} usual */
function remembered(name, options, usual) {
	const last = recall(name, usual);
	return select(options, Object.hasOwn(options, last) ? last : usual, (value) => remember(name, value));
}

/** A table's code is ten characters; any more are a code that moves a seat. @param {string} typed @returns {Entry} */
export function entryFor(typed) {
	const [, table = typed, move = ""] = typed.match(/table=([^&#]*)(?:.*#move=(.*))?/) ?? [];
	const code = (table + move).replace(/%20|[^a-z\d]/gi, "");
	return { type: "join", table: code.slice(0, 10), move_code: code.slice(10, 20) || undefined, resume: true };
}

/** @param {App} app @returns {Part} */
export function homeScreen(app) {
	const count = remembered("bots", { 1: "1", 2: "2", 3: "3" }, "3");
	const level = remembered("level", textsOf("level"), "normal");
	const code = h("input", {
		"aria-label": t("home.haveCode"),
		placeholder: t("home.haveCode"),
		autocapitalize: "characters",
		autocomplete: "off",
		required: true,
	});
	const { table, at } = recall("game", { table: "", at: 0 });
	const playNow = () =>
		app.enter({
			type: "create",
			name: recall("name", "") || t("home.defaultName"),
			rules: recall("soloRules", NO_CLOCK),
			bots: Array(+count.value).fill(level.value),
		});
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		app.enter(entryFor(code.value));
	};
	const el = h(
		"main",
		"door home",
		h(
			"div",
			"hero",
			h("div", "spread", ...["r1", "yR", "W", "gS", "b4"].map((card) => cardArt(card))),
			h("h1", {}, t("title")),
			h("p", "quiet", t("home.tagline")),
		),
		h(
			"div",
			"stack",
			!!table &&
				Date.now() - at < DAY_MS &&
				button(t("home.resume"), () => app.enter(entryFor(`${table}`)), "resume"),
			h(
				"div",
				"panel",
				button(t("home.playNow"), playNow, "main"),
				h(
					"div",
					"row",
					field(t("home.opponents"), count, "inline"),
					field(t("home.level"), level, "inline"),
					button(t("rules.title"), openSoloRules, "bare"),
				),
			),
			button(t("home.withFriends"), () => app.show(nameScreen(app))),
			h("form", { class: "inline", onsubmit }, code, h("button", "button", t("home.join"))),
			h(
				"div",
				"row",
				button(t("guide.title"), () => openGuide(), "bare"),
				button(t("board.title"), openBoard, "bare"),
				button(t("stats.title"), openStats, "bare"),
			),
		),
	);
	return { el, keys: { n: playNow }, update() {} };
}
