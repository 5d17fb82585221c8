// Who is playing in this browser: a token, a cache of what the server knows, and changes on their way there.
import { FACE_COUNT, FACE_NUMBERS } from "./faces.js";
import { asPlayer, chooseSlot, currentSlot, device, recall, remember, SLOTS, tab } from "./storage.js";
import { t } from "./words.js";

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
	speak: false,
	sort: "color",
	pace: "normal",
	bots: "3",
	level: "normal",
	rules: /** @type {Rules} */ ({}),
	soloRules: /** @type {Rules} */ (NO_CLOCK),
	tips: /** @type {string[]} */ ([]),
};
const NAMES = /** @type {(keyof typeof SETTINGS)[]} */ (Object.keys(SETTINGS));
const PARTS = ["name", "face", ...NAMES];
const FIGURES = ["rounds", "wins", "matches", "best", "streak", "bestStreak"];

const changes = new EventTarget();
const tell = () => changes.dispatchEvent(new Event("change"));
addEventListener("storage", tell); // from another tab

/** @param {() => void} listener @param {AbortSignal} [until] */
export const onChange = (listener, until) => changes.addEventListener("change", listener, { signal: until });

/** Note what the server knows of this browser's notifications. @param {{endpoint: string, language: string, gone?: boolean}} [subscription] */
export function rememberPush(subscription) {
	remember("push", subscription);
	tell();
}

/** @template {keyof typeof SETTINGS} K @param {K} name @returns {(typeof SETTINGS)[K]} */
export const setting = (name) => recall(name, SETTINGS[name]);

/** What the server has yet to hear. Each change has its own mark, so that an answer clears no later one. */
const changed = () => recall("changed", /** @type {Record<string, number>} */ ({}));

/** @param {string} name */
const mark = (name) => remember("changed", { ...changed(), [name]: Math.random() });

/** @param {keyof typeof SETTINGS | "name" | "face"} name @param {unknown} value */
export function change(name, value) {
	remember(name, value);
	mark(name);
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

/** Empty for someone who has never played. */
export const heldToken = () => recall("token", "");

export const myFace = () =>
	Math.abs(Math.trunc(keepFirst("face", Math.floor(Math.random() * FACE_COUNT)))) % FACE_NUMBERS;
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

/** @param {string} level @returns {Wire.Against} */
export const recordAgainst = (level) =>
	recall("against", /** @type {Record<string, Wire.Against>} */ ({}))[level] ?? {};

export const hasPlayed = () => stats().rounds > 0 || tables().length + clubs().length > 0;

export const recentRounds = () =>
	recall("recent", /** @type {Wire.RecentRound[]} */ ([])).filter((round) => round?.until > Date.now());

/** The tables to go back to, the latest first. */
export const tables = () =>
	recall("ownTables", /** @type {Wire.OwnTable[]} */ ([])).filter((table) => typeof table?.code === "string");

export const clubs = () =>
	recall("ownClubs", /** @type {Wire.OwnClub[]} */ ([])).filter(
		(club) => typeof club?.code === "string" && typeof club.title === "string",
	);

/** Has the server a copy? It gets one when the player first sits down. */
export const isKnown = () => recall("known", false);
export const needsSaving = () => !isKnown() || Object.keys(changed()).length > 0;

/** The parts of the player that the server knows best: another device may have changed them. */
export const savedParts = () =>
	/** @type {const} */ (["name", "face"]).filter((part) => isKnown() && !(part in changed()));

/** It differs after any save, from any tab: what was fetched before then may be out of date. */
export const lastSave = () => recall("saved", 0);

/** The command that saves what has changed, or a new player whole, and what to do with its answer. */
export function saving(resetStats = false) {
	const [saved, marks, slot] = [token(), changed(), currentSlot()];
	const goes = (/** @type {string} */ name) => !isKnown() || name in marks;
	const { bestStreak, ...figures } = stats();
	/** @type {Wire.SavePlayer} */
	const command = {
		type: "save_player",
		token: saved,
		name: (goes("name") && chosenName()) || undefined,
		face: goes("face") ? myFace() : undefined,
		change: { version: 1, ...Object.fromEntries(NAMES.filter(goes).map((name) => [name, setting(name)])) },
		stats: resetStats ? undefined : { ...figures, best_streak: bestStreak },
		reset_stats: resetStats,
	};
	/** @param {Wire.Profile} [profile] */
	function apply(profile) {
		if (saved !== heldToken()) return;
		remember(
			"changed",
			Object.fromEntries(Object.entries(changed()).filter(([name, n]) => marks[name] !== n)),
		);
		remember("saved", Math.random());
		applyProfile(profile);
	}
	/** @param {Wire.Profile} [profile] */
	function done(profile) {
		asPlayer(slot, () => apply(profile));
		tell();
	}
	return { command, done };
}

/** The server will not take this name, which must not hold up other changes. @param {string} refused */
export function dropName(refused) {
	if (refused !== chosenName()) return;
	const { name, ...others } = changed();
	remember("changed", others);
	remember("name", undefined);
}

/** The server's copy replaces this one, but for changes that it lacks. @param {Wire.Profile} [profile] */
function applyProfile(profile) {
	remember("known", !!profile);
	if (!profile) return;
	const { best_streak, ...figures } = profile.stats;
	remember("stats", { ...figures, bestStreak: best_streak });
	remember("recent", profile.recent ?? []);
	remember("against", profile.against);
	const theirs = { ...JSON.parse(profile.settings || "{}"), name: profile.name, face: profile.face };
	for (const name of PARTS) if (!(name in changed())) remember(name, theirs[name]);
}

const CACHED = [
	...PARTS,
	"stats",
	"against",
	"recent",
	"known",
	"ownTables",
	"ownClubs",
	"push",
	"solo",
	"celebrated",
];

/** @param {Wire.Player} player */
export function applyPlayer({ profile, tables, clubs, solo }, slot = currentSlot()) {
	asPlayer(slot, () => {
		if (isKnown()) applyProfile(profile);
		remember("ownTables", tables);
		remember("ownClubs", clubs);
		if (solo) remember("solo", solo);
	});
	tell();
}

function clear() {
	for (const name of [...CACHED, "token", "nextToken", "changed", "saved", "cookieAt", "addresses"])
		remember(name, undefined);
}

/** @param {string} secret @param {Wire.Player} [player] without it, the cache is filled later */
export function become(secret, player) {
	clear();
	remember("token", secret);
	remember("known", true);
	if (!currentSlot()) device.remember("spareCookie", undefined);
	if (player) applyPlayer(player);
}

/** The token that is to replace ours. It is kept before it is sent, in case the answer is lost. */
export const nextToken = () => keepFirst("nextToken", newToken());

/** The server has replaced our token. Says whether this browser had asked for that. */
export function takeNextToken() {
	const next = recall("nextToken", "");
	if (!next) return false;
	remember("token", next);
	for (const name of ["nextToken", "cookieAt"]) remember(name, undefined);
	tell();
	return true;
}

/** The slots of this device's players. */
export const players = () => SLOTS.filter((slot) => asPlayer(slot, heldToken));

/** @param {number} slot */
export const playerIn = (slot) => asPlayer(slot, () => ({ name: myName(), face: myFace() }));

/** The current slot is never free, even if its player has yet to play. */
export const freeSlot = () => SLOTS.find((slot) => slot !== currentSlot() && !asPlayer(slot, heldToken));

/** Random, and the same for all who play here, so that a club seats them together. */
export function deviceId() {
	if (!device.recall("device", "")) device.remember("device", newToken());
	return device.recall("device", "");
}

/** @param {number} slot */
export function switchPlayer(slot) {
	chooseSlot(slot);
	tell();
}

/** Put a new player in a free slot. They begin in this player's language. @param {number} slot @param {string} name @param {number} face */
export function createPlayer(slot, name, face) {
	const language = setting("language");
	asPlayer(slot, () => {
		clear();
		for (const [part, value] of Object.entries({ name, face, language })) remember(part, value);
		token();
	});
	tell();
}

/** Nothing is sent to the server, so the player lives on wherever else they are. @param {number} slot */
export function forget(slot = currentSlot()) {
	asPlayer(slot, clear);
	if (slot === currentSlot()) chooseSlot(players()[0] ?? 0);
	tell();
}

// A tab that release 2.0 lent kept its player in the tab's own storage. They now get a slot.
const forTheBorrower = tab.recall("borrowed", false) ? freeSlot() : undefined;
if (forTheBorrower !== undefined) {
	chooseSlot(forTheBorrower);
	for (const name of [...CACHED, "token", "changed"]) {
		remember(name, tab.read(name));
		tab.remember(name, undefined);
	}
	tab.remember("borrowed", undefined);
}

// Release 1.0 had one flag for every change that the server had yet to hear. It also kept its own
// lists of places, with other people's names in them, which now come from the server.
if (recall("unsaved", 0)) PARTS.forEach(mark);
for (const name of ["game", "games", "clubs", "unsaved"]) remember(name, undefined);
