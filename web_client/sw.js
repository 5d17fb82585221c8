// It does one thing: when the page cannot be fetched, it shows the notice that lib/install.js left.
// It caches none of the page's code, so that code can never be older than the server.
addEventListener("fetch", (/** @type {any} */ event) => {
	if (event.request.mode !== "navigate" || !new URL(event.request.url).pathname.endsWith("/")) return;
	const offline = async (/** @type {Response} */ reply) => (await caches.match("offline")) ?? reply;
	event.respondWith(
		fetch(event.request).then(
			(reply) => (reply.status >= 502 ? offline(reply) : reply),
			() => offline(Response.error()),
		),
	);
});
