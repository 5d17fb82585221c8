/** Keep the screen on until `ended`, where the browser allows. @param {AbortSignal} ended */
export function stayAwake(ended) {
	async function lock() {
		if (document.hidden) return;
		const held = await navigator.wakeLock?.request("screen").catch(() => undefined);
		if (ended.aborted) held?.release();
		else ended.addEventListener("abort", () => held?.release());
	}
	document.addEventListener("visibilitychange", lock, { signal: ended }); // hiding the page drops it
	lock();
}
