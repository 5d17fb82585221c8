// The home page opens from the browser's cache, without asking. Loading it again does ask.

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const TAG = document.querySelector("meta[name=tag]")?.getAttribute("content");
const isHome = () => location.pathname.endsWith("/") && !location.search;

/** The code's address ends with v/VERSION/built/main.js. */
export const PAGE_VERSION = import.meta.url.split("/").at(-3);

/** The server has a newer page than this one. retry.js loads it in a lull. */
export const noteUpgrade = () => dispatchEvent(new CustomEvent("stale", { detail: PAGE_VERSION }));

/** Until the server has been heard from, this page may be an old copy. */
export let unconfirmed = isHome() && arrival?.type !== "reload" && !arrival?.transferSize;

/**
 * Unless the first reply is from the server that gave this page, show what its address has now: a
 * newer page, a proxy's login or the offline notice. A later reply can tell a home page that was
 * left open of an upgrade, and retry.js then reloads it in a lull.
 * @param {Response} [reply] none if the request failed
 */
export function confirmPage(reply) {
	if (unconfirmed && reply?.headers.get("X-Page-Tag") !== TAG) location.reload();
	else if (isHome() && (reply?.headers.get("X-Page") ?? PAGE_VERSION) !== PAGE_VERSION) noteUpgrade();
	unconfirmed = false;
}
