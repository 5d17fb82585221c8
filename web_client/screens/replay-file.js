// A replay from a file. The server checks it and works out its views.
import { button, h, write } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { request } from "../net/request.js";
import { replayScreen } from "./replay.js";

const PART = 2000; // characters: with its quotes escaped, a part still fits in one message
const LONGEST = 150000;

/** @param {File} file @returns {Promise<any>} */
async function viewsOf(file) {
	const text = await file
		.text()
		.then((read) => JSON.stringify(JSON.parse(read)))
		.catch(() => "");
	if (!text) throw new Error(t("replay.badFile"));
	if (text.length > LONGEST) throw new Error(t("error.replay_too_long"));
	const parts = text.match(new RegExp(`.{1,${PART}}`, "gsu")) ?? [];
	const commands = parts.map(
		(part, place) =>
			/** @type {Command} */ ({ type: "show_replay", text: part, more: place < parts.length - 1 }),
	);
	return (await request(...commands)).views;
}

/** @param {App} app @param {AbortSignal} ended */
export function chooseReplay(app, ended) {
	const problem = h("p", { class: "problem", role: "alert" });
	const input = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: open });
	function open() {
		const file = input.files?.[0];
		if (!file) return;
		write(problem, "");
		viewsOf(file).then(
			(views) => ended.aborted || app.show(replayScreen(app, views)),
			({ message }) => write(problem, message),
		);
		input.value = "";
	}
	app.show(
		h(
			"main",
			"plain-screen",
			h("h1", {}, t("replay.title")),
			h(
				"div",
				"stack",
				input,
				button(t("replay.open"), () => input.click(), "main"),
				problem,
				button(t("home"), app.home, "bare"),
			),
		),
	);
}
