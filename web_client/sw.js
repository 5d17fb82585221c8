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

/** @type {Map<string, number>} how many have come with each tag since this worker started */
const pushes = new Map();

// Browsers end a subscription whose pushes show nothing, so even an unreadable one is shown.
addEventListener("push", (/** @type {any} */ event) => {
	let push;
	try {
		push = event.data.json();
	} catch {}
	const { title = location.host, body, url, tag, lang, dir, lasts } = push ?? {};
	const options = { body, tag, lang, dir, renotify: !!tag, icon: "icon-192.png", data: ownPlace(url) };
	const shown = worker.registration.showNotification(title, options);
	const number = (pushes.get(tag) ?? 0) + 1;
	pushes.set(tag, number);
	// The wait is another event's, because a push that ends with nothing on show counts as unshown.
	const wait = () => lasts && worker.registration.active.postMessage({ tag, number, lasts });
	event.waitUntil(shown.then(wait));
});

/** @param {number} ms */
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** Browsers stop a worker whose event takes five minutes. */
const LONGEST_WAIT_MS = 280000;

/** Take back "It is your turn" when the time for that turn is up. A later one with its tag stays. @param {{tag: string, number: number, lasts: number}} shown */
async function withdrawInTime({ tag, number, lasts }) {
	await sleep(lasts);
	const shown = await worker.registration.getNotifications({ tag });
	if (pushes.get(tag) === number) for (const one of shown) one.close();
}

addEventListener("message", (/** @type {any} */ event) => {
	if (event.data?.lasts < LONGEST_WAIT_MS) event.waitUntil(withdrawInTime(event.data));
});

/** Browsers let a worker raise a window only briefly after a tap, and a frozen page never answers. */
const ANSWER_MS = 400;

/** @typedef {{url: string, focus(): Promise<unknown>, postMessage(message: unknown, ports?: MessagePort[]): void}} Page */

/** A page's `url` is only where it was loaded, so it is asked where it is now. @param {Page} page @returns {Promise<string>} */
function addressOf(page) {
	const { port1, port2 } = new MessageChannel();
	page.postMessage({}, [port2]);
	const answer = new Promise((go) => {
		port1.onmessage = ({ data }) => go(data);
	});
	return Promise.race([answer, sleep(ANSWER_MS).then(() => page.url)]);
}

/** The television, the operator's page and a page that is lent to someone else are left alone. @param {string} address */
const isPlayersOwn = (address) =>
	address.split(/[?#]/)[0] === worker.registration.scope && !new URL(address).searchParams.has("screen");

/** Use the window that is there already, or one at the home page, or else the one last used. @param {string} url @param {string} tag */
async function goTo(url, tag) {
	/** @type {Page[]} */
	const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
	const addresses = await Promise.all(pages.map(addressOf));
	const own = addresses.filter(isPlayersOwn);
	const best = [url, worker.registration.scope].find((address) => own.includes(address)) ?? own[0];
	const page = pages[addresses.indexOf(best)];
	if (!page) return worker.clients.openWindow(url);
	page.postMessage({ url, tag });
	await page.focus();
}

addEventListener("notificationclick", (/** @type {any} */ event) => {
	event.notification.close();
	event.waitUntil(goTo(ownPlace(event.notification.data), event.notification.tag));
});
