// The build puts this inside the page. Very old browsers must be able to parse it.
// The television's page needs only Chromium 85, which was the first to have AggregateError.
if (
	document.getElementById("television")
		? !window.AggregateError
		: !(window.CSSLayerBlockRule && window.HTMLDialogElement)
) {
	const words = document.createElement("h1");
	words.textContent = /** @type {Element} */ (document.currentScript).getAttribute("data-text");
	words.dir = "auto";
	window.stop(); // or the game would start, and take a seat that nobody can play
	document.documentElement.appendChild(document.createElement("body")).appendChild(words);
	dispatchEvent(new CustomEvent("too-old", { detail: words }));
}
