// The page's side of the notifications that sw.js shows: following a tap, and taking back stale ones.

/** @param {(query: string) => void} open */
export function followTaps(open) {
	navigator.serviceWorker?.addEventListener("message", ({ data: { url, tag }, ports: [asker] }) => {
		if (asker) return asker.postMessage(location.href);
		// A club's room and its tables have one address.
		const awayFromTable = /^(turn|seated)/.test(tag) && document.querySelector("main.club");
		if (url !== location.href || awayFromTable) open(new URL(url).search);
	});
}

/** Close the notifications about the place that this page is at. @param {string} kind how their tags begin */
async function withdraw(kind) {
	const { href } = location;
	const registration = await navigator.serviceWorker?.getRegistration();
	for (const one of (await registration?.getNotifications?.()) ?? [])
		if (one.data === href && one.tag.startsWith(kind)) one.close();
}

/** Give a function to call with each view, and whenever the page comes into sight. */
export function notificationSweeper() {
	let last = "";
	return (/** @type {View | undefined} */ view) => {
		if (!view) return;
		const turnIsOver = view.you !== undefined && !("members" in view) && view.turn !== view.you;
		const now = document.hidden ? (turnIsOver ? "turn" : "none") : "all";
		if (now !== last && now !== "none") withdraw(now === "turn" ? now : "").catch(() => {});
		last = now;
	};
}
