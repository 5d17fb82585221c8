// The page is in the language that the player chose, or else in their browser's.
import { onChange, setting } from "./player.js";
import { setLanguage } from "./words.js";

let loading = Promise.resolve();
/** @type {(value?: unknown) => void} */
let gotTexts;
const firstTexts = new Promise((resolve) => (gotTexts = resolve));

/** Wait until there are texts, and the screen has been drawn in the language that is wanted now. */
export const languageSettled = () => firstTexts.then(() => loading);

/** @param {() => void} redraw called once the texts are there, and after each change */
export function followLanguage(redraw) {
	let wanted = "";
	function follow() {
		const language = chooseLanguage(setting("language"));
		if (language === wanted) return;
		wanted = language;
		loading = load(language);
	}
	/** @param {string} language */
	async function load(language) {
		// The build does not follow an address, so the catalogues stay outside the bundle.
		const { href } = new URL(`../locales/${language}.js`, import.meta.url);
		const texts = await import(href).catch(() => undefined);
		if (language !== wanted) return;
		if (!texts) return void dispatchEvent(new Event("stale"));
		setLanguage(language, texts.default);
		gotTexts();
		redraw();
	}
	onChange(follow);
	addEventListener("languagechange", follow);
	follow();
}
