// The server puts this inside the page, so that it runs even when no other file arrives. A file
// fails when the network drops, when a crowded tunnel refuses it, or when a node of another version
// answers during an upgrade.
{
	let retrying = false;

	/** @param {string} [outdated] a version of the page that is not worth loading again */
	async function reloadWhenPossible(outdated) {
		if (retrying) return;
		retrying = true;
		for (let tries = 0; ; tries++) {
			await new Promise((resume) => setTimeout(resume, Math.min(tries + 1, 6) * 500 * (0.5 + Math.random())));
			const reply = await fetch(".", { method: "HEAD", cache: "no-store" }).catch(() => undefined);
			if (reply?.ok && reply.headers.get("X-Page") !== outdated) return location.reload();
		}
	}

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
