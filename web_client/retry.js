// The build puts this inside the page, so that it runs even when no other file arrives. It loads
// the page again in two cases. One is that a file has failed, as it does when the network drops,
// when a crowded tunnel refuses it, or when a node of another version answers during an upgrade.
// The other is that the server has a newer page. This one still works, so that waits for a lull.
{
	const LULL_MS = 2000;
	let retrying = false;
	let broken = false;
	let touched = -LULL_MS;

	/** Whether a reload now would swallow a tap, or something that is open or being typed. */
	const inUse = () =>
		performance.now() - touched < LULL_MS ||
		document.querySelector("dialog[open]") ||
		document.activeElement?.matches("input, select, textarea");

	/** @param {string} [outdated] this page's version, if all that is wrong is that there is a newer one */
	async function reloadWhenPossible(outdated) {
		broken ||= !outdated;
		if (retrying) return;
		retrying = true;
		const mustWait = () => !broken && inUse();
		for (let tries = 0; ; tries++) {
			await new Promise((resume) => setTimeout(resume, Math.min(tries + 1, 6) * 500 * (0.5 + Math.random())));
			if (mustWait()) continue;
			const reply = await fetch(".", { method: "HEAD", cache: "no-store" }).catch(() => undefined);
			if (reply?.ok && reply.headers.get("X-Page") !== outdated && !mustWait()) return location.reload();
		}
	}

	// Someone who has just come back to the tab is about to tap.
	for (const name of ["pointerdown", "keydown", "visibilitychange"])
		addEventListener(name, () => (touched = performance.now()), { capture: true });
	addEventListener("stale", (event) =>
		reloadWhenPossible(/** @type {CustomEvent} */ (event).detail ?? undefined),
	);
	addEventListener(
		"error",
		({ target }) =>
			target instanceof Element &&
			target.matches("script, [rel=stylesheet], [rel=modulepreload]") &&
			reloadWhenPossible(),
		{ capture: true },
	);
}
