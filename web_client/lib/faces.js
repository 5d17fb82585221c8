// The faces: two dozen animals for people, two more that the ladder earns, and a character in each colour's shape for the bots.
// All are drawn on a grid of 64, and share their eyes and mouths, so that any can show a mood.
import { copyOf, svg } from "./dom.js";
import { textsOf } from "./words.js";

const [INK, CREAM, PINK, GREY, ORANGE] = ["#2a2440", "#fff8ea", "#f59aa8", "#a9aec4", "#f08a3c"];

/** An ellipse. @param {number} x @param {number} y @param {number} rx */
const o = (x, y, rx, ry = rx) =>
	`M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;
/** Circles around the head. @param {number} count @param {number} far @param {number} size */
const ruff = (count, far, size) =>
	Array.from({ length: count }, (_, n) => (n * 2 * Math.PI) / count)
		.map((angle) => o(32 + far * Math.sin(angle), 35 - far * Math.cos(angle), size))
		.join("");

/** @typedef {[color: string, path: string]} Layer a path that starts with "|" is mirrored too */

/** @param {string} color @returns {Layer} */
const head = (color) => [color, `${o(32, 37, 21, 19)}${o(32, 66, 17, 14)}`];
/** @param {string} color @returns {Layer} */
const muzzle = (color) => [color, o(32, 44, 10, 8)];
/** @type {Layer} */
const NOSE = [INK, o(32, 40.5, 2.8, 2)];
/** @type {Layer} */
const BEAK = ["#f5a623", "M26.5 40q5.5-4 11 0l-5.5 8z"];
/** @type {Layer} */
const CHEEKS = [PINK, `|${o(18.5, 41.5, 3.2, 2.2)}`];

/** The sky behind, then the layers. @type {Record<string, [string, ...Layer[]]>} */
const ANIMALS = {
	cat: [
		"#ffd66b",
		["#8f93ad", "|M12 30l1-21 16 11z"],
		[PINK, "|M16 23l.5-8 6 5z"],
		head("#8f93ad"),
		muzzle(CREAM),
		["#666a88", "M30 18h4l-2 9zM11 36l7 1.5-7 2zM53 36l-7 1.5 7 2z"],
		[PINK, "M29 39h6l-3 3.5z"],
	],
	dog: [
		"#8fd3f4",
		head("#e9c08a"),
		["#b9824a", o(40.5, 33, 6.5, 7)],
		["#7c4f2c", "|M22 19C8 16 3 34 7 43c8 3 11-10 15-24z"],
		muzzle(CREAM),
		NOSE,
	],
	fox: [
		"#b8e6c1",
		[ORANGE, "|M11 32L10 7l19 13z"],
		[INK, "|M10 7l8 5.5-7.6 4z"],
		head(ORANGE),
		[CREAM, "|M11 38q13-3 21.2 4v14Q13 55 11 38z"],
		NOSE,
	],
	bear: [
		"#ffc9a3",
		["#a06a42", `|${o(15, 20, 7.5)}`],
		["#e2b888", `|${o(15, 20, 4)}`],
		head("#a06a42"),
		muzzle("#e2b888"),
		NOSE,
	],
	panda: [
		"#9be0a8",
		[INK, `|${o(15, 20, 7.5)}`],
		head(CREAM),
		[INK, `|${o(23, 35, 7, 7.5)}`],
		[CREAM, `|${o(24, 34, 4.2)}`],
		NOSE,
	],
	rabbit: [
		"#c9b6ff",
		[CREAM, `|${o(23, 15, 6, 14)}`],
		[PINK, `|${o(23, 14, 2.8, 9)}`],
		head(CREAM),
		CHEEKS,
		[PINK, "M29 39h6l-3 3.5z"],
	],
	mouse: [
		"#ffe9a0",
		[GREY, `|${o(14, 19, 11)}`],
		[PINK, `|${o(14, 19, 7)}`],
		head(GREY),
		CHEEKS,
		["#d65f78", o(32, 40.5, 2.6)],
	],
	pig: [
		"#a7e3e0",
		["#ee8fa2", "|M12 29L10 12q11 0 17 9z"],
		head("#f9b9c4"),
		["#ee8fa2", o(32, 40, 7, 4.6)],
		["#a34a60", `|${o(29.3, 40, 1.2, 1.8)}`],
	],
	frog: [
		"#ffd0d8",
		["#62bb5a", `|${o(22, 27, 10, 12)}${o(32, 42, 24, 15)}${o(32, 66, 17, 14)}`],
		[CREAM, `|${o(23, 31, 6.5, 7.5)}`],
		["#d7f0a8", o(32, 62, 10, 9)],
		CHEEKS,
	],
	owl: [
		"#ffdf8e",
		["#8a6248", "|M12 31L9 12l20 8z"],
		head("#8a6248"),
		[CREAM, `|${o(23.5, 34, 9)}`],
		["#c9a27e", "|M24 57l4 5 4-5z"],
		BEAK,
	],
	lion: [
		"#9fd8ef",
		["#b9622b", ruff(11, 21, 8)],
		["#f4c15c", `|${o(18, 21, 5)}${o(32, 37, 18.5, 18)}`],
		muzzle(CREAM),
		NOSE,
	],
	tiger: [
		"#c4e8a0",
		[ORANGE, `|${o(16, 21, 6.5)}`],
		[CREAM, `|${o(16, 21, 3)}`],
		head(ORANGE),
		muzzle(CREAM),
		[INK, "|M11 33l8 2.5-8 2zM12 41l7 .5-5.5 3.5zM30.5 18h1.7v10zM23 20l3-1 .5 7z"],
		NOSE,
	],
	koala: [
		"#bfe8d0",
		[GREY, `|${o(12, 25, 10)}`],
		[CREAM, `|${o(11, 26, 5.5)}`],
		head(GREY),
		CHEEKS,
		[INK, o(32, 37, 4, 5.5)],
	],
	monkey: [
		"#ffe28a",
		["#f2cfa4", `|${o(10, 37, 6.5)}`],
		head("#84563a"),
		["#84563a", "M27 20l3-8 2 5 4-5 1 8z"],
		["#f2cfa4", `|${o(24.5, 33, 8)}${o(32, 44, 14, 10)}`],
		[INK, `|${o(30.3, 40.5, 0.9)}`],
	],
	penguin: [
		"#b5e4ff",
		head("#39406b"),
		[CREAM, `|${o(24.5, 37, 9.5, 11)}${o(32, 45, 14, 9)}${o(32, 66, 11, 10)}`],
		CHEEKS,
		BEAK,
	],
	chick: [
		"#a9c8ff",
		["#ffd84a", "M27 20q-4-9 2-9l2 4q2-8 7-5z"],
		head("#ffd84a"),
		CHEEKS,
		["#ef7d2b", BEAK[1]],
	],
	cow: [
		"#a8e2a0",
		["#e9c46a", "|M18 22q-5-6-2-13 3 6 8 9z"],
		[INK, `|${o(9, 29, 7, 4)}`],
		head(CREAM),
		["#b98a62", "M35 18q17 3 18 18-16 6-18-18z"],
		["#f9b9c4", o(32, 46, 14, 9)],
		["#a34a60", `|${o(26.5, 42, 1.4)}`],
	],
	sheep: [
		"#f7b6cf",
		[CREAM, ruff(10, 18, 8)],
		["#d9b596", `|${o(11, 35, 7, 3.5)}${o(32, 38, 15, 16)}`],
		[CREAM, `|${o(25, 22, 6)}${o(32, 23, 6)}`],
		NOSE,
	],
	raccoon: [
		"#ffcf9e",
		["#62667f", "|M12 30l1-18 15 8z"],
		head(GREY),
		["#4a4d68", "|M11 38q4-13 21.2-7v6q-12 8-21.2 1z"],
		[CREAM, `|${o(24, 34, 4.2)}${o(32, 45, 9, 7)}`],
		NOSE,
	],
	elephant: [
		"#ffe0b0",
		["#8fa3d4", `|${o(13, 33, 12, 15)}`],
		[PINK, `|${o(11, 34, 6.5, 9)}`],
		["#a6b8e4", o(32, 36, 17, 18) + o(32, 66, 16, 14)],
		[CREAM, "|M23 45q-3 6 1 10l3-8z"],
		["#8fa3d4", "M27.5 38h9v15q0 4 5 3v6q-14 2-14-9z"],
	],
	octopus: [
		"#8fe0e6",
		["#c77ddb", `|${o(32, 32, 21, 21)}${o(11, 51, 7, 5)}${o(24, 55, 6.5, 8)}`],
		["#e5b4f0", `${o(24, 18, 3)}${o(32, 16, 2)}${o(41, 20, 2.5)}`],
		CHEEKS,
	],
	deer: [
		"#cfe9ff",
		["#7c4f2c", "|M23 21l-3-7-7-3 1-3 6 2-1-6h3l5 15z"],
		["#d39a5e", `|${o(10, 28, 8, 4.5)}`],
		head("#d39a5e"),
		muzzle(CREAM),
		[CREAM, `|${o(28, 24, 1.4)}${o(32, 27.5, 1.2)}`],
		NOSE,
	],
	hedgehog: [
		"#d6f0b4",
		["#6f5140", "|M33 5l-7 8-8-6-1 10-10-1 3 9-8 5 7 6-5 8 9 3-1 9h21z"],
		["#f2d5ae", `|${o(25, 36, 11, 12)}${o(32, 44, 17, 13)}${o(32, 67, 14, 13)}`],
		CHEEKS,
		NOSE,
	],
	seal: [
		"#6fb7f0",
		head("#e3e8f2"),
		["#c2cadd", `|${o(28, 43, 5, 3.8)}${o(23, 26.5, 2.4, 1.4)}`],
		CHEEKS,
		NOSE,
	],
};

const GOLD = "#ffc93c";
/** The rim that marks an earned face. The hole is drawn the other way round. @type {Layer} */
const RIM = [GOLD, `${o(32, 32, 33)}M3 32a29 29 0 1 1 58 0a29 29 0 1 1-58 0`];
/** @param {number} x @param {number} y @param {number} r */
const sparkle = (x, y, r) =>
	`M${x} ${y - r}q0 ${r} ${r} ${r}q${-r} 0 ${-r} ${r}q0 ${-r} ${-r} ${-r}q${r} 0 ${r} ${-r}`;

/** @type {Record<string, [string, ...Layer[]]>} */
const PRIZES = {
	dragon: [
		"#b8324f",
		["#1f8a68", "|M16 30L4 24l3 9-4 6 6 2-1 7 10-2z"],
		[GOLD, "|M17 26q-5-9 0-17 2 8 10 11z"],
		[ORANGE, "M27 20l5-11 5 11z"],
		head("#3cbf8f"),
		["#1f8a68", "M28.5 19h7L32 27z"],
		["#b5eec6", `${o(32, 45, 13, 9)}${o(32, 65, 9, 9)}`],
		["#1f8a68", `|${o(28, 40.5, 1.5, 1.2)}`],
		[CREAM, "|M22.5 50l4 2-3.5 4z"],
		RIM,
	],
	unicorn: [
		"#5a3fc0",
		[GOLD, `|${sparkle(9.5, 25, 3.5)}${sparkle(23, 9, 2.5)}`],
		["#6fd0f5", `|${o(13, 47, 7, 9)}`],
		["#ff8fc0", `|${o(13, 36, 6, 8)}`],
		[CREAM, "|M15 28l1-15 11 8z"],
		[PINK, "|M18 23l.4-5.5 4 3z"],
		[CREAM, o(32, 37, 18.5, 18) + o(32, 66, 15, 14)],
		["#fbd3dc", o(32, 46, 12, 8.5)],
		["#ff8fc0", "M33 18q-14-1-18 13 13 0 18-13z"],
		["#6fd0f5", "M31 18q13-1 17 11-12 0-17-11z"],
		[GOLD, "M27.5 23L32 3l4.5 20q-4.5 3-9 0z"],
		["#e09a12", "M28.4 19l6.4-3.5.4 1.8-7.2 3.7zM29.9 12.5l3.7-2.2.4 1.7-4.5 2.4z"],
		["#d65f78", `|${o(28, 41.5, 1.1)}`],
		RIM,
	],
};
const MOUTHLESS = ["owl", "penguin", "chick", "elephant"];

/** @type {Record<string, [string, ...Layer[]]>} */
const BOTS = {
	Dot: [
		"#4a4488",
		[CREAM, `M31 8h2v10h-2z${o(32, 8, 3.4)}`],
		["#f4c233", o(32, 37, 21)],
		["#f08a3c", `|${o(18.5, 42, 3.2, 2.2)}`],
	],
	Pip: [
		"#4a4488",
		[CREAM, o(32, 7, 3.4)],
		["#f0555a", "M28.5 11q3.5-5 7 0l21 38q2 6-4 6h-41q-6 0-4-6z"],
		[INK, "|M21 27.5l8 2.5-.6 1.8-8-2.5z"],
	],
	Zig: [
		"#4a4488",
		[CREAM, "M33 15l-5-6 5-1-3-5 9 7-4 1z"],
		["#6ba3ff", "M32 11q10 17 27 25-17 9-27 25-10-16-27-25 17-8 27-25z"],
		[CREAM, `|${o(24, 34, 5)}`],
	],
	Mo: [
		"#4a4488",
		[CREAM, "|M7 31h6v12H7zM22 10h2v8h-2z"],
		["#3fc48a", "M18 16h28q6 0 6 6v28q0 6-6 6H18q-6 0-6-6V22q0-6 6-6z"],
		[INK, `|${o(23.5, 34, 7)}M30 33h3v2h-3z`],
		[CREAM, `|${o(23.5, 34, 5.4)}`],
	],
};

/** Eyes, then mouth. A stylesheet shows one of them. */
const MOODS = {
	calm: ["M24 33v2M40 33v2", "M28 45q4 3.5 8 0"],
	glad: ["M21 35q3-5 6 0M37 35q3-5 6 0", "M27 44.5q5 8 10 0z"],
	ouch: ["M21.5 31.5l5 2.5-5 2.5M42.5 31.5l-5 2.5 5 2.5", "M28 48q4-4 8 0"],
};

const KINDS = Object.keys(ANIMALS);
export const FACE_COUNT = KINDS.length;

/** The numbers below these go round and round the animals. @type {Record<number, "dragon" | "unicorn">} */
export const EARNED_FACES = { 256: "dragon", 257: "unicorn" };
export const FACE_NUMBERS = 258;

/** @param {number} face */
export const kindOf = (face) => EARNED_FACES[face] ?? KINDS[face % FACE_COUNT];

/** @param {number} face */
export const faceName = (face) => textsOf("face")[kindOf(face)];

/** Which of the bots' characters this is, if any. @param {{name: string, bot?: string}} who */
export const character = ({ name, bot }) =>
	bot && (Object.keys(BOTS).find((one) => name.startsWith(one)) ?? "Mo");

/** A program sends no face, and gets one from its name. @param {{name: string, face?: number, bot?: string, program?: boolean}} who */
export function portrait(who) {
	const ofName = () =>
		[...who.name].reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % FACE_COUNT;
	const kind = character(who) || kindOf(who.face ?? ofName());
	const isBot = !!(who.bot || who.program);
	return copyOf(`face ${kind} ${isBot}`, () => drawFace(kind, isBot));
}

/** @param {string} kind @param {boolean} isBot */
function drawFace(kind, isBot) {
	const [sky, ...layers] = BOTS[kind] ?? ANIMALS[kind] ?? PRIZES[kind];
	const paths = layers.flatMap(([fill, path]) =>
		(path[0] === "|" ? [undefined, "matrix(-1 0 0 1 64 0)"] : [undefined]).map((transform) =>
			svg("path", { fill, d: path.replace("|", ""), transform }),
		),
	);
	const moods = Object.entries(MOODS).map(([mood, [eyes, mouth]]) =>
		svg(
			"g",
			{ class: mood },
			svg("path", { d: eyes, class: "eyes" }),
			!MOUTHLESS.includes(kind) && svg("path", { d: mouth }),
		),
	);
	return svg(
		"svg",
		{
			class: isBot ? "face bot" : "face",
			viewBox: "0 0 64 64",
			"aria-hidden": true,
			"data-face": kind,
		},
		svg("path", { fill: sky, d: "M0 0h64v64H0z" }),
		...paths,
		...moods,
	);
}
