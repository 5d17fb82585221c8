// The home page opens from the browser's cache, without asking. Loading it again does ask.

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const TAG = document.querySelector("meta[name=tag]")?.getAttribute("content");
const isHome = location.pathname.endsWith("/") && !location.search;

/** Until the server has been heard from, this page may be an old copy. */
export let unconfirmed = isHome && arrival?.type !== "reload" && !arrival?.transferSize;

/**
 * Unless the first reply is from the server that gave this page, show what its address has now: a
 * newer page, a proxy's login or the offline notice.
 * @param {Response} [reply] none if the request failed
 */
export function confirmPage(reply) {
	if (unconfirmed && reply?.headers.get("X-Page-Tag") !== TAG) location.reload();
	unconfirmed = false;
}
