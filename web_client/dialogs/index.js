// The dialogs that are fetched only when they are opened.
import { later } from "../lib/later.js";

export const openBoard = later(
	() => import("./board.js"),
	({ showBoard }) => showBoard(),
);
export const openKeys = later(
	() => import("./keys.js"),
	({ showKeys }) => showKeys(),
);
export const openSolo = later(
	() => import("./solo.js"),
	({ showSolo }) => showSolo(),
);

/** @param {App} app @param {Session} [session] */
export const openSettings = (app, session) =>
	later(
		() => import("./settings.js"),
		({ showSettings }) => showSettings(app, session),
	)();

/** @param {View} [view] */
export const openGuide = (view) =>
	later(
		() => import("./guide.js"),
		({ showGuide }) => showGuide(view),
	)();

/** @param {string} [commitment] @param {string} [seed] */
export const openFairness = (commitment, seed) =>
	later(
		() => import("./fairness.js"),
		({ showFairness }) => showFairness(commitment, seed),
	)();

export const openPrivacy = later(
	() => import("./privacy.js"),
	({ showPrivacy }) => showPrivacy(),
);

/** @param {string} replay @param {number} seat */
export const openReview = (replay, seat) =>
	later(
		() => import("./review.js"),
		({ showReview }) => showReview(replay, seat),
	)();
