// The server puts this inside the page, so that it runs even when no other file arrives. A file
// fails when the network drops, or when a node of another version answers during an upgrade.
{
	let retrying = false;

	async function reloadWhenPossible() {
		if (retrying) return;
		retrying = true;
		let reply;
		while (!reply?.ok) {
			await new Promise((resume) => setTimeout(resume, 500 + Math.random() * 1500));
			reply = await fetch(".", { method: "HEAD", cache: "no-store" }).catch(() => undefined);
		}
		location.reload();
	}

	addEventListener("stale", reloadWhenPossible);
	addEventListener(
		"error",
		({ target }) =>
			target instanceof Element && target.matches("script, [rel=stylesheet]") && reloadWhenPossible(),
		{ capture: true },
	);
}
