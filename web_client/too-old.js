// The build puts this inside the page. Very old browsers must be able to parse it.
if (!(window.CSSLayerBlockRule && window.HTMLDialogElement)) {
	const words = document.createElement("h1");
	words.textContent = /** @type {Element} */ (document.currentScript).getAttribute("data-text");
	words.dir = "auto";
	window.stop(); // or the game would start, and take a seat that nobody can play
	document.documentElement.appendChild(document.createElement("body")).appendChild(words);
	dispatchEvent(new CustomEvent("too-old", { detail: words }));
}
