// Each language under its own name, so that anyone can find theirs whatever the page is in.
import { icon } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, h, set } from "../lib/dom.js";
import { change, setting } from "../lib/player.js";
import { site } from "../lib/site.js";
import { t } from "../lib/words.js";

/** @param {string} language */
function ownName(language) {
	const name = new Intl.DisplayNames(language, { type: "language" }).of(language) ?? language;
	return h(
		"span",
		{ lang: language, translate: "no", dir: "auto" },
		name[0].toLocaleUpperCase(language) + name.slice(1),
	);
}

function showLanguages() {
	/** @param {string} language */
	function choice(language) {
		const choose = () => {
			el.close();
			change("language", language);
		};
		const label = language ? ownName(language) : t("language.automatic");
		return set(button(label, choose), { "aria-pressed": language === setting("language") });
	}
	const el = dialog(t("language.title"), h("div", "menu languages", ...["", ...site.languages].map(choice)));
}

export const languageButton = () =>
	h(
		"button",
		{ type: "button", class: "button language", onclick: showLanguages },
		icon("globe"),
		t("language.title"),
		ownName(document.documentElement.lang),
	);
