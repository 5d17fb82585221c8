// The page is in the language that the player chose, or else in their browser's.
import { onChange, setting } from "./player.js";
import { speak } from "./words.js";

/** @param {() => void} redraw called once the texts are there, and after each change */
export function followLanguage(redraw) {
	let wanted = "";
	async function follow() {
		const language = chooseLanguage(setting("language"));
		if (language === wanted) return;
		wanted = language;
		const texts = await import(`../locales/${language}.js`).catch(() => undefined);
		if (language !== wanted) return;
		if (!texts) return void dispatchEvent(new Event("stale"));
		speak(language, texts.default);
		redraw();
	}
	onChange(follow);
	addEventListener("languagechange", follow);
	return follow();
}
