// The dialogs that are fetched only when they are opened.
import { lazy } from "../lib/lazy.js";

export const openBoard = lazy(
	() => import("./board.js"),
	({ showBoard }) => showBoard(),
);
export const openSolo = lazy(
	() => import("./solo.js"),
	({ showSolo }) => showSolo(),
);

/** @param {View} [view] */
export const openKeys = (view) =>
	lazy(
		() => import("./keys.js"),
		({ showKeys }) => showKeys(view),
	)();

/** @param {App} app */
export const openSettings = (app) =>
	lazy(
		() => import("./settings.js"),
		({ showSettings }) => showSettings(app),
	)();

/** @param {Session} session */
export const openPlayers = (session) =>
	lazy(
		() => import("./players.js"),
		({ showPlayers }) => showPlayers(session),
	)();

/** @param {Session} [session] */
export const openGuide = (session) =>
	lazy(
		() => import("./guide.js"),
		({ showGuide }) => showGuide(session),
	)();

/** @param {string} [commitment] @param {string} [seed] */
export const openFairness = (commitment, seed) =>
	lazy(
		() => import("./fairness.js"),
		({ showFairness }) => showFairness(commitment, seed),
	)();

export const openPrivacy = lazy(
	() => import("./privacy.js"),
	({ showPrivacy }) => showPrivacy(),
);

/** @param {string} replay @param {number} seat */
export const openReview = (replay, seat) =>
	lazy(
		() => import("./review.js"),
		({ showReview }) => showReview(replay, seat),
	)();

/** @param {App} app @param {Wire.Join | Wire.JoinClub} entry @param {AbortSignal} movedOn */
export const openReclaim = (app, entry, movedOn) =>
	lazy(
		() => import("../screens/reclaim.js"),
		({ askIfItIsThem }) => movedOn.aborted || askIfItIsThem(app, entry, movedOn),
	)();

/** @param {Session} session */
export const openTelevision = (session) =>
	lazy(
		() => import("./television.js"),
		(module) => module.openTelevision(session),
	)();

/** @param {App} app @param {Session} [from] */
export const openDaily = (app, from) =>
	lazy(
		() => import("../solo/daily.js"),
		({ showDaily }) => showDaily(app, from),
	)();

/** @param {App} app @param {Session} [from] */
export const openLadder = (app, from) =>
	lazy(
		() => import("../solo/ladder.js"),
		({ showLadder }) => showLadder(app, from),
	)();

/** @param {(family: typeof import("./family.js")) => unknown} open */
export const openFamily = (open) => lazy(() => import("./family.js"), open)();
