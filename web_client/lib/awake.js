/** Keep the screen on until `ended`, where the browser allows. @param {AbortSignal} ended */
export function keepScreenOn(ended) {
	/** @type {WakeLockSentinel | undefined} */
	let held;
	let asking = false;
	async function lock() {
		if (document.hidden || asking || (held && !held.released)) return;
		asking = true;
		held = await navigator.wakeLock?.request("screen").catch(() => undefined);
		asking = false;
		if (ended.aborted) held?.release();
	}
	// Hiding the page drops it, and iOS grants it only after a tap.
	for (const name of ["visibilitychange", "click"])
		document.addEventListener(name, lock, { signal: ended, capture: true });
	ended.addEventListener("abort", () => held?.release());
	lock();
}
