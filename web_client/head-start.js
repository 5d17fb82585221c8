// The build puts this inside the page. It begins what the page's code is about to ask for, so that
// the answers travel while that code does. On a friend's link this saves four round trips.
// lib/early.js hands each thing over, and the page works without any of them.
{
	const early = /** @type {Early} */ ({});
	window.early = early;

	let known = true;
	try {
		known = !!localStorage["four-colors.1.token"] || +localStorage["four-colors.1.slot"] > 0;
	} catch {} // storage is blocked
	if (!known) {
		const giveUp = new AbortController();
		const path = `api/cookie/player${location.protocol === "https:" ? "?secure=1" : ""}`;
		early.cookie = { giveUp, reply: fetch(path, { headers: { "X-Cookie": "get" }, signal: giveUp.signal }) };
		early.cookie.reply.catch(() => {}); // whoever takes the reply meets the failure
	}

	const query = new URLSearchParams(location.search);
	const code = query.get("table") || query.get("club");
	if (code) {
		const url = new URL(`ws?table=${encodeURIComponent(code)}`, location.href.replace("http", "ws"));
		early.socket = { socket: new WebSocket(url), began: performance.now() };
	}

	// Only the home page can do without the rest of the code. A tab that is left open there fetches
	// it too, so that a tap still works after an upgrade has taken this version's files away.
	const later = "v/VERSION/built/later.js";
	if (location.search || !location.pathname.endsWith("/")) {
		const link = { rel: "modulepreload", href: later, fetchPriority: "low" };
		document.head.append(Object.assign(document.createElement("link"), link));
	} else {
		const keepInCache = () =>
			fetch(later)
				.then((reply) => reply.blob())
				.catch(() => {});
		setTimeout(keepInCache, 30_000);
		document.addEventListener("visibilitychange", keepInCache, { once: true });
	}
}
