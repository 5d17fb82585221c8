// The build puts this inside the page, so that the one catalogue is fetched along with the rest.
{
	/** @type {string[]} */
	const offered = JSON.parse(
		document.querySelector("meta[name=site]")?.getAttribute("content") ?? "{}",
	).languages;
	const base = (/** @type {string} */ tag) => tag.toLowerCase().split("-")[0];

	window.chooseLanguage = (wanted) => {
		const preferred = location.pathname.endsWith("/operator") ? [] : [wanted, ...navigator.languages];
		const found = preferred.map(
			(tag) => offered.find((one) => one === tag) ?? offered.find((one) => base(one) === base(tag)),
		);
		return found.find(Boolean) ?? "en";
	};

	let wanted = "";
	try {
		const slot = +(sessionStorage["four-colors.1.slot"] ?? localStorage["four-colors.1.slot"]);
		wanted = `${JSON.parse(localStorage[`four-colors.1.${slot ? `player${slot}.` : ""}language`])}`;
	} catch {} // none chosen, or storage is blocked

	const href = `./v/VERSION/locales/${chooseLanguage(wanted)}.js`;
	document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));

	addEventListener("too-old", async (event) => {
		const key = document.getElementById("television") ? "tv.old" : "browser.old";
		/** @type {CustomEvent} */ (event).detail.textContent = (await import(href)).default[key];
		document.documentElement.lang = chooseLanguage(wanted);
	});
}
