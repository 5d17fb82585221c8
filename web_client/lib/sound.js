import { icon, iconButton } from "./art.js";
import { fill, set } from "./dom.js";
import { recall, remember } from "./storage.js";
import { t } from "./words.js";

/** Each is its wave, the seconds between notes, and its notes in semitones from A.
 * @type {Record<string, [OscillatorType, number, number[]]>} */
const TUNES = {
	play: ["triangle", 0.04, [-2, -9]],
	draw: ["sine", 0.04, [-12, -7]],
	action: ["triangle", 0.06, [10, 3, 10]],
	turn: ["sine", 0.1, [7, 12]],
	clock: ["sine", 0.04, [19]],
	call: ["triangle", 0.07, [12, 19, 24]],
	penalty: ["sawtooth", 0.09, [-10, -13, -17]],
	win: ["triangle", 0.12, [3, 7, 10, 15, 10, 15]],
	lose: ["sine", 0.18, [2, -2, -5]],
};

/** @type {AudioContext | undefined} */
let audio;
let muted = recall("muted", false);

// Browsers allow sound only after a tap or a key.
for (const gesture of ["click", "keydown"]) {
	addEventListener(gesture, () => {
		audio ??= window.AudioContext && new AudioContext();
		audio?.resume().catch(() => {});
	});
}

/** @param {string} name @param {number} [delay] in seconds */
export function sound(name, delay = 0) {
	if (muted || audio?.state !== "running") return;
	const [type, gap, notes] = TUNES[name];
	for (const [place, note] of notes.entries()) {
		const at = audio.currentTime + delay + place * gap;
		const voice = new OscillatorNode(audio, { type, frequency: 440 * 2 ** (note / 12) });
		const level = new GainNode(audio, { gain: 0 });
		level.gain.setTargetAtTime(type === "sawtooth" ? 0.05 : 0.16, at, 0.003);
		level.gain.setTargetAtTime(0, at + 0.02, gap * 0.6);
		voice.connect(level).connect(audio.destination);
		voice.start(at);
		voice.stop(at + gap * 5);
	}
}

export function toggleSound() {
	muted = !muted;
	remember("muted", muted);
	showMute();
}

export const soundButton = iconButton("sound", t("sound"), toggleSound);

const showMute = () => fill(set(soundButton, { "aria-pressed": !muted }), icon(muted ? "muted" : "sound"));
showMute();
