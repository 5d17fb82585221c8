// Reading moves aloud. Everyone in the room hears it, so it never names a card in a hand.
import { setting } from "../lib/player.js";
import { asPlayer } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { prompt, story, verdict } from "./narration.js";

let wanted = false;

/** @param {string} text */
export function sayAloud(text) {
	if (!wanted || !text || !window.speechSynthesis) return;
	const { lang } = document.documentElement;
	const words = Object.assign(new SpeechSynthesisUtterance(text.replace(/[\u2068\u2069]/g, "")), { lang });
	// A voice that is not on the device would send the players' names to its maker.
	const onDevice = speechSynthesis.getVoices().filter((one) => one.localService);
	const voice = onDevice.find((one) => one.lang.split(/[-_]/)[0] === lang.split("-")[0]);
	if (voice) words.voice = voice;
	if (speechSynthesis.pending) speechSynthesis.cancel(); // the game must not get far ahead of the voice
	speechSynthesis.speak(words);
}

/** @param {View | undefined} last @param {View} view @param {GameEvent[]} events @param {number[]} slots of the players on this device */
export function speak(last, view, events, slots) {
	wanted = slots.some((slot) => asPlayer(slot, () => setting("speak")));
	if (!wanted) return;
	const lines = story(view, events);
	const { result, turn, you, covered, playable, drawn, penalty } = view;
	if (result && result.id !== last?.result?.id) lines.push(verdict(result, view));
	if (view.call_by && !last?.call_by) lines.push(t("prompt.callNow"));
	else if (turn !== undefined && turn === you && view.step !== last?.step)
		// Saying "draw a card" would tell the others that nothing fits.
		lines.push(covered || drawn || (penalty && !playable) ? prompt(view) : t("prompt.yourTurn"));
	sayAloud(lines.join(" "));
}
