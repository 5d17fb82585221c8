import { openBoard, openGuide, openPrivacy, openSettings, openSolo } from "../dialogs/index.js";
import { cardArt, icon } from "../lib/art.js";
import { button, fill, h, refresh, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { banner } from "../lib/notices.js";
import { clubs, games, myFace, myName, onChange, setting } from "../lib/player.js";
import { site } from "../lib/site.js";
import { siteName, t, textsOf } from "../lib/words.js";
import { codeScreen, nameScreen } from "./door.js";

const CAST = ["Dot", "Pip", "Zig"];

/** The bots that Play now deals in. */
export function opponents() {
	const level = /** @type {Level} */ (setting("level") in textsOf("level") ? setting("level") : "normal");
	const fewer = !setting("soloRules").teams && [1, 2].find((count) => count === +setting("bots"));
	return /** @type {Level[]} */ (Array(fewer || 3).fill(level));
}

/** @param {App} app */
export const playNow = (app) =>
	app.enter({ type: "create", name: myName(), rules: setting("soloRules"), bots: opponents() });

/** @param {App} app */
export const findTable = (app) => app.enter({ type: "find_table", name: myName() });

/** @param {App} app @param {AbortSignal} ended @returns {Part} */
export function homeScreen(app, ended) {
	const me = h("button", {
		type: "button",
		class: "me",
		"aria-label": t("settings.title"),
		onclick: () => openSettings(app),
	});
	const company = button("", openSolo, "bare company");
	const myClubs = h("div", "stack resumes");
	const resume = h("div", "stack resumes");

	/** @param {import("../lib/player.js").Game} game @param {number} place */
	const wayBack = ({ table, with: names }, place) =>
		button(
			place && names ? t("home.resumeWith", { names }) : t("home.resume"),
			() => app.enter({ type: "join", table, resume: true }),
			place ? "bare" : "resume",
		);

	function update() {
		const bots = opponents();
		fill(me, portrait({ name: "", face: myFace() }), icon("sliders"));
		fill(
			company,
			h("span", "faces", ...bots.map((bot, place) => portrait({ name: CAST[place], bot }))),
			setting("soloRules").teams ? t("home.teams") : t(`home.${bots[0]}`, { count: bots.length }),
			icon("next"),
		);
		refresh(myClubs, clubs(), () =>
			clubs().map(({ code, title }) =>
				h(
					"button",
					{
						type: "button",
						class: "button",
						onclick: () => app.enter({ type: "join_club", club: code, resume: true }),
					},
					icon("people"),
					typed(title, "name"),
				),
			),
		);
		refresh(resume, games(), () => {
			const [latest, ...earlier] = games().map(wayBack);
			return [
				latest,
				earlier.length > 0 && h("details", {}, h("summary", {}, t("home.earlier")), ...earlier),
			];
		});
	}
	const showLine = () => banner(navigator.onLine ? "" : t("net.offline"));
	for (const name of ["online", "offline"]) addEventListener(name, showLine, { signal: ended });
	onChange(update, ended);
	update();

	const el = h(
		"main",
		"door home",
		h(
			"div",
			"hero",
			h("div", "spread", ...["r1", "yR", "W", "gS", "b4"].map((card) => cardArt(card))),
			h("h1", { translate: "no" }, siteName()),
			h("p", "quiet", t("home.tagline")),
		),
		h(
			"div",
			"stack",
			button(t("home.playNow"), () => playNow(app), "main big"),
			company,
			resume,
			myClubs,
			site.openTables && button(t("open.find"), () => findTable(app)),
			button(t("home.withFriends"), () => app.show(nameScreen(app))),
			h(
				"div",
				"row centred links",
				button(t("home.haveCode"), () => app.show(codeScreen(app)), "bare"),
				button(t("guide.title"), () => openGuide(), "bare"),
				site.leaderboard && button(t("board.title"), openBoard, "bare"),
				button(t("privacy.title"), openPrivacy, "bare"),
			),
		),
		me,
	);
	return { el, keys: { n: () => playNow(app) }, update() {} };
}
