// Every sound is made here, from soft wooden notes on one five-note scale and the brush of a card.
// Each varies a little, so that none is heard twice.
import { setting } from "../lib/player.js";

const SCALE = [0, 2, 4, 7, 9];
const ROOT_HZ = 261.6;

/** @typedef {{notes?: number[], gap?: number, brushes?: number, pitch?: number, level?: number}} Sound */

/** `notes` are steps of the scale, `gap` the seconds between them, and `pitch` that of a brush. */
const SOUNDS = /** @satisfies {Record<string, Sound>} */ ({
	deal: { brushes: 9, gap: 0.055, pitch: 3200 },
	play: { brushes: 1, pitch: 1500, notes: [-6], level: 0.7 },
	draw: { brushes: 1, pitch: 3400 },
	shuffle: { brushes: 14, gap: 0.025, pitch: 2600 },
	skip: { notes: [7, 3], gap: 0.07 },
	reverse: { notes: [3, 5, 7, 5, 3], gap: 0.05 },
	penalty: { notes: [-1, -3], gap: 0.11, brushes: 2, pitch: 2200 },
	heavy: { notes: [-1, -2, -3, -5], gap: 0.1, brushes: 4, pitch: 2000 },
	stack: { notes: [0, 1, 2], gap: 0.06 },
	color: { notes: [5, 7, 9, 11], gap: 0.035, level: 0.6 },
	swap: { notes: [2, 8, 3, 7], gap: 0.08, brushes: 4, pitch: 2800 },
	jump: { notes: [4, 10], gap: 0.04 },
	call: { notes: [8, 10, 13], gap: 0.07 },
	catch: { notes: [9, 9, 4], gap: 0.08 },
	challenge: { notes: [1, 1, 6], gap: 0.13 },
	timeOut: { notes: [2, -1], gap: 0.18, level: 0.7 },
	refuse: { notes: [-4, -4], gap: 0.08, level: 0.6 },
	turn: { notes: [5, 8], gap: 0.1, level: 0.7 },
	mustDraw: { notes: [3, 0], gap: 0.12, brushes: 2, pitch: 3400, level: 0.7 },
	keep: { notes: [4, 6], gap: 0.2, level: 0.6 },
	mustCall: { notes: [13, 13, 13], gap: 0.11 },
	canCatch: { notes: [2, 9, 2, 9], gap: 0.07, level: 0.7 },
	pickColor: { notes: [0, 2, 4, 6], gap: 0.12, level: 0.6 },
	clock: { notes: [9], level: 0.5 },
	lastMinute: { notes: [10, 7, 10, 7, 10], gap: 0.16 },
	count: { notes: [6], level: 0.3 },
	win: { notes: [5, 7, 8, 10, 8, 10], gap: 0.1 },
	match: { notes: [0, 2, 3, 5, 7, 8, 10, 8, 10, 12, 15], gap: 0.09 },
	lose: { notes: [4, 3, 5], gap: 0.2, level: 0.6 },
});

/** @typedef {keyof typeof SOUNDS} SoundName */

/** @type {AudioContext | undefined} */
let audio;
/** @type {AudioBuffer} */
let noise;

// Browsers allow sound only after a tap or a key.
function wake() {
	if (!audio && window.AudioContext) {
		audio = new AudioContext();
		noise = audio.createBuffer(1, audio.sampleRate / 4, audio.sampleRate);
		noise.copyToChannel(
			Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
			0,
		);
	}
	audio?.resume().catch(() => {});
}
for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake);
if (navigator.userActivation?.hasBeenActive) wake();

/** @param {number} value @param {number} by */
const about = (value, by) => value * (1 + (Math.random() * 2 - 1) * by);

/** @param {SoundName} name @param {number} [delay] in seconds @param {number} [rise] in steps of the scale */
export function sound(name, delay = 0, rise = 0) {
	const context = audio;
	if (setting("muted") || context?.state !== "running") return;
	const { notes = [], gap = 0, brushes = 0, pitch = 0, level = 1 } = /** @type {Sound} */ (SOUNDS[name]);

	/** @param {AudioScheduledSourceNode} source @param {AudioNode} out @param {number} place @param {number} peak @param {number} fade */
	function strike(source, out, place, peak, fade) {
		if (!context) return;
		const at = context.currentTime + delay + place * gap;
		const volume = new GainNode(context, { gain: 0 });
		volume.gain.setTargetAtTime(about(peak * level, 0.15), at, 0.002);
		volume.gain.setTargetAtTime(0, at + 0.012, fade);
		out.connect(volume).connect(context.destination);
		source.start(at);
		source.stop(at + fade * 7);
	}

	notes.forEach((note, place) => {
		const step = note + rise;
		const hertz = ROOT_HZ * 2 ** (Math.floor(step / 5) + SCALE[((step % 5) + 5) % 5] / 12);
		for (const [partial, peak, fade] of [
			[1, 0.13, 0.09],
			[4, 0.025, 0.02],
		]) {
			const bar = new OscillatorNode(context, { frequency: about(hertz * partial, 0.002) });
			strike(bar, bar, place, peak, fade);
		}
	});
	for (let place = 0; place < brushes; place++) {
		const card = new AudioBufferSourceNode(context, { buffer: noise });
		const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: about(pitch, 0.2) });
		strike(card, card.connect(filter), place, 0.2, 0.022);
	}
}
