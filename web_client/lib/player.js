// Who is playing in this browser. The server keeps a copy, which is what another device takes up.
import { FACE_COUNT } from "./faces.js";
import { borrowed, recall, remember, tab } from "./storage.js";
import { t } from "./words.js";

/** @typedef {{table: string, at: number, with?: string[]}} Game */

const DAY_MS = 86400000;
const GAMES_KEPT = 5;
const CLUBS_KEPT = 10;
export const NO_CLOCK = { turn_seconds: 0 };

/** Everything that moves with the player, and how it starts. */
const SETTINGS = {
	language: "",
	muted: false,
	chatMuted: false,
	vibrate: true,
	largeText: false,
	lessMotion: false,
	autoCall: false,
	sort: "color",
	pace: "normal",
	bots: "3",
	level: "normal",
	rules: /** @type {Rules} */ ({}),
	soloRules: /** @type {Rules} */ (NO_CLOCK),
	games: /** @type {Game[]} */ ([]),
	clubs: /** @type {{code: string, title: string}[]} */ ([]),
	tips: /** @type {string[]} */ ([]),
};
const NAMES = /** @type {(keyof typeof SETTINGS)[]} */ (Object.keys(SETTINGS));
const FIGURES = ["rounds", "wins", "matches", "best", "streak", "bestStreak"];

const changes = new EventTarget();
const tell = () => changes.dispatchEvent(new Event("change"));
addEventListener("storage", tell); // from another tab

/** @param {() => void} listener @param {AbortSignal} [until] */
export const onChange = (listener, until) => changes.addEventListener("change", listener, { signal: until });

/** @template {keyof typeof SETTINGS} K @param {K} name @returns {(typeof SETTINGS)[K]} */
export const setting = (name) => recall(name, SETTINGS[name]);

/** @param {keyof typeof SETTINGS | "name" | "face"} name @param {unknown} value */
export function change(name, value) {
	remember(name, value);
	remember("unsaved", Math.random());
	tell();
}

/** @template T @param {string} name @param {T} fresh */
function keepFirst(name, fresh) {
	const value = recall(name, fresh);
	if (value === fresh) remember(name, value);
	return value;
}

export const newToken = () =>
	[...crypto.getRandomValues(new Uint8Array(16))].map((n) => (n + 256).toString(16).slice(1)).join("");

/** It is made here, so that a seat is still ours if the first welcome never arrives. */
export const token = () => keepFirst("token", newToken());

export const myFace = () =>
	Math.abs(Math.trunc(keepFirst("face", Math.floor(Math.random() * FACE_COUNT)))) % 256;
export const chosenName = () => recall("name", "");
export const myName = () => chosenName() || t("home.defaultName");

/** @returns {Record<string, number>} */
export function stats() {
	/** @type {Record<string, number>} */
	const stored = recall("stats", {});
	return Object.fromEntries(
		FIGURES.map((name) => [name, Number.isSafeInteger(stored[name]) ? Math.max(0, stored[name]) : 0]),
	);
}

export const hasPlayed = () => !!chosenName() || stats().rounds > 0 || games().length + clubs().length > 0;

export const recentRounds = () =>
	recall("recent", /** @type {Wire.RecentRound[]} */ ([])).filter((round) => round?.until > Date.now());

/** The tables to go back to, the latest first. Version 1.0 kept one. */
export const games = () =>
	recall("games", [/** @type {Game} */ (recall("game", {}))]).filter(
		(game) => typeof game?.table === "string" && Date.now() - game.at < DAY_MS,
	);

/** @param {string} table @param {string[]} [company] without it, the table is forgotten */
export function noteGame(table, company) {
	const others = games().filter((game) => game.table !== table);
	if (company)
		change(
			"games",
			[
				{ table, at: Date.now(), with: company.map((name) => [...name].slice(0, 12).join("")) },
				...others,
			].slice(0, GAMES_KEPT),
		);
	else if (others.length < games().length) change("games", others);
}

export const clubs = () =>
	setting("clubs").filter((club) => typeof club?.code === "string" && typeof club.title === "string");

/** The start of a club's code stays the same when its link is replaced. @param {string} code @param {string} [title] without it, the club is forgotten */
export function noteClub(code, title) {
	const others = clubs().filter((club) => club.code.slice(0, 10) !== code.slice(0, 10));
	const next = title
		? [{ code, title: [...title].slice(0, 40).join("") }, ...others].slice(0, CLUBS_KEPT)
		: others;
	if (JSON.stringify(next) !== JSON.stringify(clubs())) change("clubs", next);
}

/** Has the server a copy? It gets one when the player first sits down. */
export const isKnown = () => recall("known", false);
export const needsSaving = () => !isKnown() || recall("unsaved", 0) > 0;

/** The command that saves the player, and what to do with its answer. */
export function saving(resetStats = false) {
	const [saved, change] = [token(), recall("unsaved", 0)];
	const { bestStreak, ...figures } = stats();
	const settings = {
		...Object.fromEntries(NAMES.map((name) => [name, setting(name)])),
		games: games(),
	};
	/** @type {Wire.SavePlayer} */
	const command = {
		type: "save_player",
		token: saved,
		name: chosenName(),
		face: myFace(),
		settings: JSON.stringify({ version: 1, ...settings }),
		stats: resetStats ? undefined : { ...figures, best_streak: bestStreak },
		reset_stats: resetStats,
	};
	/** @param {Wire.Profile} [profile] */
	function done(profile) {
		if (saved !== token()) return;
		if (change === recall("unsaved", 0)) remember("unsaved", 0);
		takeFigures(profile);
	}
	return { command, done };
}

/** @param {Wire.Profile} [profile] */
function takeFigures(profile) {
	remember("known", !!profile);
	if (!profile) return;
	const { best_streak, ...figures } = profile.stats;
	remember("stats", { ...figures, bestStreak: best_streak });
	remember("recent", profile.recent ?? []);
}

/** The server's copy replaces this one, unless this one has changes that it lacks. @param {Wire.Profile} [profile] */
export function takeUp(profile) {
	takeFigures(profile);
	if (!profile || recall("unsaved", 0)) return;
	const settings = JSON.parse(profile.settings || "{}");
	remember("name", profile.name);
	remember("face", profile.face);
	for (const name of NAMES) remember(name, settings[name]);
	tell();
}

export function forget() {
	for (const name of [...NAMES, "token", "name", "face", "stats", "recent", "game", "known", "unsaved"])
		remember(name, undefined);
	tell();
}

/** @param {string} secret @param {Wire.Profile} [profile] */
export function become(secret, profile) {
	forget();
	remember("token", secret);
	takeUp(profile);
}

/** Lend this tab to a second person, or take it back. */
export function switchPlayer() {
	if (borrowed) forget();
	tab.remember("borrowed", !borrowed);
	location.reload();
}
