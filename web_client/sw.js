// It shows pushes. And when the page cannot be fetched, it shows the notice that lib/install.js left.
// It caches none of the page's code, so loading the page again always gets the server's.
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

const worker = /** @type {any} */ (self);

/** An address that leads out of the game becomes its home page. @param {string} [url] */
function ownPlace(url = "") {
	const { scope } = worker.registration;
	try {
		const { href } = new URL(url, scope);
		return href.startsWith(scope) ? href : scope;
	} catch {
		return scope;
	}
}

// Browsers end a subscription whose pushes show nothing, so even an unreadable one is shown.
addEventListener("push", (/** @type {any} */ event) => {
	let push;
	try {
		push = event.data.json();
	} catch {}
	const { title = location.host, body, url, tag, lang, dir } = push ?? {};
	const options = { body, tag, lang, dir, renotify: !!tag, icon: "icon-192.png", data: ownPlace(url) };
	event.waitUntil(worker.registration.showNotification(title, options));
});

/** A page that is elsewhere may be in a match, so it is left where it is. @param {string} url */
async function goTo(url) {
	/** @type {{url: string, focus(): Promise<unknown>}[]} */
	const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
	const there = pages.find((page) => page.url === url);
	await (there ? there.focus() : worker.clients.openWindow(url));
}

addEventListener("notificationclick", (/** @type {any} */ event) => {
	event.notification.close();
	event.waitUntil(goTo(ownPlace(event.notification.data)));
});
