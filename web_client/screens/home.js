import {
	openBoard,
	openDaily,
	openFamily,
	openGuide,
	openLadder,
	openPrivacy,
	openSettings,
	openSolo,
} from "../dialogs/index.js";
import { cardArt, icon, iconButton } from "../lib/art.js";
import { button, h, patch, set, typed, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { banner } from "../lib/notices.js";
import { keyed } from "../lib/patch.js";
import {
	change,
	clubs,
	myFace,
	NO_CLOCK,
	onChange,
	players,
	setting,
	switchPlayer,
	tables,
} from "../lib/player.js";
import { CAST, findTable, nextLevel, opponents, playNow } from "../lib/quick-start.js";
import { site } from "../lib/site.js";
import { currentSlot } from "../lib/storage.js";
import { dayAndTime, shortMoment, siteName, t } from "../lib/words.js";
import { ownDay } from "../net/api.js";
import { refreshPlayer } from "../net/player-sync.js";
import { watchPlayers } from "../net/player-watch.js";
import { dealName, lastProgress } from "../net/solo.js";
import { codeScreen, nameScreen } from "./entry.js";
import { whoPlays } from "./who-plays.js";

/** What the tiles for the day's deal and the ladder show: a picture, a title, and how far the player has come. */
function soloTiles() {
	const { day, daily, streak, steps_won = 0, steps = 0 } = lastProgress();
	const unbroken = streak && (day === ownDay() || (daily?.solved && day === ownDay(1)));
	/** @param {string} sign @param {Color} color @param {string} title @param {string} progress */
	const tile = (sign, color, title, progress) => [
		h("span", `badge ${color}`, icon(sign)),
		h("span", {}, title, !!progress && h("small", "quiet", progress)),
	];
	const step = steps_won < steps ? t("ladder.step", { number: steps_won + 1 }) : t("ladder.finished");
	return [
		tile("sun", "r", t("daily.title"), unbroken ? t("daily.streak", { number: streak }) : ""),
		tile("steps", "g", t("ladder.title"), steps_won ? step : ""),
	];
}

/** A few words that tell one of the player's games from the others. @param {Wire.OwnTable} table */
function whatGame({ day, challenge, others: names = [], bots = [], round }) {
	if (day) return [dealName(day)];
	if (challenge) return [t("ladder.title"), t("ladder.step", { number: challenge })];
	const company = names.length
		? t("home.resumeWith", { names })
		: bots.length
			? t(`home.${bots.every((one) => one === bots[0]) ? bots[0] : "normal"}`, { count: bots.length })
			: t("lobby.title");
	return [company, round && t("table.timedRound", { round })];
}

/** @param {App} app @param {AbortSignal} ended @param {Promise<void>} restored once it is known who is playing @returns {Part} */
export function homeScreen(app, ended, restored) {
	const play = () => restored.then(() => ended.aborted || playNow(app));
	const me = h("button", {
		type: "button",
		class: "me",
		"aria-label": t("settings.title"),
		onclick: () => openSettings(app),
	});
	const company = button("", openSolo, "bare company");
	const stepUp = button("", () => change("level", nextLevel()), "bare step-up");
	const rulesChosen = h("span", { key: "rules", class: "chosen" });
	const alone = [openDaily, openLadder].map((open) =>
		button("", () => restored.then(() => ended.aborted || open(app)), "tile"),
	);
	const family = h("div");
	/** @param {number} slot */
	function become(slot) {
		switchPlayer(slot);
		refreshPlayer().catch(() => {}); // what the browser remembers will do
	}
	const addPlayer = () => restored.then(() => openFamily((dialogs) => dialogs.addPlayer(become)));
	const someoneElse = iconButton("addPerson", t("family.add"), addPlayer);
	someoneElse.classList.add("someone-else");
	const myClubs = h("div", "stack resumes");
	const resume = h("div", "stack resumes");

	/** The latest has a large button, and the others say when they were played. @param {Wire.OwnTable} table @param {number} place */
	function wayBack(table, place) {
		const { code, used } = table;
		const goBack = () => app.enter({ type: "join", table: code, resume: true });
		const what = [...whatGame(table), place && used && shortMoment(used)].filter(Boolean).join(" · ");
		if (place) return keyed(code, button(what, goBack, "bare"));
		const el = button(
			h("span", {}, t("home.resume"), h("small", { id: "latest-game" }, what)),
			goBack,
			"resume",
		);
		return set(el, { key: code, "aria-label": t("home.resume"), "aria-describedby": "latest-game" });
	}

	/** @param {Wire.OwnClub} club */
	function clubRow({ code, title, here, names = [], unread, next_game }) {
		const news = [
			here > 0 && (names.length === here ? t("home.here", { names }) : t("club.here", { count: here })),
			unread > 0 && t("home.unread", { count: unread }),
			next_game && t("home.nextGame", { time: dayAndTime(next_game) }),
		].filter(Boolean);
		return h(
			"button",
			{
				key: code,
				type: "button",
				class: "button my-club",
				"aria-label": title,
				"aria-describedby": `news-${code}`,
				onclick: () => app.enter({ type: "join_club", club: code, resume: true }),
			},
			icon("people"),
			h(
				"span",
				{},
				typed(title, "name"),
				h("small", { id: `news-${code}` }, ...news.map((text) => h("span", {}, `${text}`))),
			),
		);
	}

	/** Naming the rules takes the server's presets, which whoever has chosen none need not fetch. */
	async function nameTheRules() {
		const usual = JSON.stringify(setting("soloRules")) === JSON.stringify(NO_CLOCK);
		write(rulesChosen, usual ? "" : await (await import("../dialogs/solo.js")).rulesName());
	}

	function update() {
		const bots = opponents();
		const [latest, ...earlier] = tables().map(wayBack);
		patch(me, portrait({ name: "", face: myFace() }), icon("sliders"));
		patch(
			company,
			h("span", "faces", ...bots.map((bot, place) => portrait({ name: CAST[place], bot }))),
			setting("soloRules").teams ? t("home.teams") : t(`home.${bots[0]}`, { count: bots.length }),
			rulesChosen,
			icon("next"),
		);
		const next = nextLevel();
		stepUp.hidden = !next;
		write(stepUp, next ? t(`home.stepUp.${next}`) : "");
		nameTheRules().catch(() => {}); // until it is known, the line does without
		for (const [place, content] of soloTiles().entries()) patch(alone[place], ...content);
		someoneElse.hidden = players().length > 1;
		family.hidden = !someoneElse.hidden;
		patch(family, !family.hidden && whoPlays([currentSlot()], become, addPlayer));
		patch(myClubs, ...clubs().map(clubRow));
		patch(
			resume,
			latest,
			earlier.length > 0 && h("details", { key: "earlier" }, h("summary", {}, t("home.earlier")), ...earlier),
		);
	}
	const showLine = () => banner(navigator.onLine ? "" : t("net.offline"));
	for (const name of ["online", "offline"]) addEventListener(name, showLine, { signal: ended });
	onChange(update, ended);
	update();
	watchPlayers(ended);

	const el = h(
		"main",
		"plain-screen home",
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
			family,
			button(t("home.playNow"), play, "main big"),
			company,
			stepUp,
			resume,
			myClubs,
			site.openTables && button(t("open.find"), () => restored.then(() => ended.aborted || findTable(app))),
			h(
				"div",
				"with-friends",
				button(t("home.withFriends"), () => app.show(nameScreen(app))),
				button(t("home.haveCode"), () => app.show(codeScreen(app)), "have-code"),
			),
			h("div", "alone", ...alone),
			h(
				"div",
				"row centred links",
				button(t("guide.title"), () => openGuide(), "bare"),
				site.leaderboard && button(t("board.title"), openBoard, "bare"),
				button(t("privacy.title"), openPrivacy, "bare"),
			),
		),
		someoneElse,
		me,
	);
	return { el, keys: { n: play }, update() {} };
}
