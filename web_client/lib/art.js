// The cards, the colours' shapes and the icons. Each is drawn on a grid of 24.
import { copyOf, h, svg } from "./dom.js";
import { cardName } from "./words.js";

/** @type {Color[]} */
export const COLORS = ["r", "y", "g", "b"];

const SHAPES = {
	r: "M10.7 1.8a1.5 1.5 0 0 1 2.6 0l10.3 18a1.5 1.5 0 0 1-1.3 2.2H1.7a1.5 1.5 0 0 1-1.3-2.2z",
	y: "M12 1a11 11 0 0 0 0 22 11 11 0 0 0 0-22",
	g: "M4 2h16q2 0 2 2v16q0 2-2 2H4q-2 0-2-2V4q0-2 2-2",
	b: "M12-1q4 9 13 13-9 4-13 13-4-9-13-13 9-4 13-13",
};

/** @type {Record<string, string>} */
const ICONS = {
	0: "M12 3C8 3 6.5 6.5 6.5 12S8 21 12 21s5.5-3.5 5.5-9S16 3 12 3z",
	1: "M8 7l5-4v18",
	2: "M6.5 8c0-6.5 11-6.5 11 0 0 4-6 7-11 13H18",
	3: "M7 3h10l-6 7c9-1 9 11 1 11q-4 0-5.5-3",
	4: "M15 21V3L5 16h14",
	5: "M17 3H8l-1 8c5-3 10.5-1 10.5 4.5 0 6-8 7.5-11 3",
	6: "M14 3l-6.5 9.5M12 10a5.5 5.5 0 1 0 .01 0",
	7: "M6 3h12l-8 18",
	8: "M12 3a4 4 0 1 0 .01 0M12 11a5 5 0 1 0 .01 0",
	9: "M10 21l6.5-9.5M12 3a5.5 5.5 0 1 0 .01 0",
	D: "M4.5 12h6M7.5 9v6M13.5 7c0-5 7.5-5 7.5 0 0 4-5 8-7.5 14H21",
	W4: "M4.5 9h5M7 6.5v5M19.5 21V3L12 16h9.5",
	S: "M9 3h7l5.3 5.3v7.4L16 21H9l-5.3-5.3V8.3zM7 10v4h11v-4z",
	R: "M8.5 20V3.5M5 7.5l3.5-4 3.5 4M16.5 4v16.5M13 16.5l3.5 4 3.5-4",
	close: "M6 6l12 12M18 6L6 18",
	hint: "M9 21h6M9 17c0-3-4-4-4-8a7 7 0 0 1 14 0c0 4-4 5-4 8z",
	back: "M15 5l-7 7 7 7",
	next: "M9 5l7 7-7 7",
	play: "M7 4l13 8-13 8z",
	pause: "M8 5v14M16 5v14",
	link: "M12 15V3M7 8l5-5 5 5M4 14v6h16v-6",
	save: "M12 3v12M7 10l5 5 5-5M4 20h16",
	chat: "M5 4h14q2 0 2 2v9q0 2-2 2h-8l-5 4v-4H5q-2 0-2-2V6q0-2 2-2",
	sound: "M3 9h4l5-4v14l-5-4H3zM16 9q2 3 0 6M19 6q4 6 0 12",
	muted: "M3 9h4l5-4v14l-5-4H3zM16 9l6 6M22 9l-6 6",
	smile: "M12 3a9 9 0 1 0 .01 0M8 14q4 4.5 8 0M9 9.5v.5M15 9.5v.5",
	draw: "M6 1h12v11M6 1v11M12 7v16M6 17l6 6 6-6",
	keep: "M5 2h14v20H5zM8.5 12l3 3.5 4-7",
	oneCard: "M5 2h14v20H5zM9.5 9L13 6.5V17.5",
	net: "M15 2a7 7 0 1 0 .01 0M10 14l-8 8M12.5 3v12M17.5 3v12M9 6.5h12M9 11.5h12",
	tap: "M9 14V4c0-2.5 3.5-2.5 3.5 0v6l6 1.5q2 .5 1.5 3L18.5 22H10l-5.5-7c-1-2 1-3.5 2.5-2z",
	addPerson: "M9 4a4 4 0 1 0 .01 0M2 21c0-8 14-8 14 0M19.5 7v7M16 10.5h7",
	menu: "M4 6h16M4 12h16M4 18h16",
	clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 3",
	television: "M3 5h18v12H3zM8 21h8",
	plus: "M12 5v14M5 12h14",
	yes: "M4 13l5 6L20 6",
	ask: "M7 8c0-6 10-6 10 0 0 4-5 3-5 8M12 21v.1",
	eye: "M2 12q10-13 20 0-10 13-20 0zM12 9a3 3 0 1 0 .01 0",
	bolt: "M14 2L5 14h6l-1 8 9-12h-6z",
	time: "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18",
	swap: "M4 8h15l-4-4M20 16H5l4 4",
	lock: "M5 11h14v10H5zM8 11V8c0-6 8-6 8 0v3",
	people: "M9 4a4 4 0 1 0 .01 0M2 21c0-8 14-8 14 0M16 4c5 1 5 7 0 8M19 16q3 1 3 5",
	book: "M12 6Q8 3 3 4v15q5-1 9 2 4-3 9-2V4q-5-1-9 2v15",
	cup: "M7 3h10v7c0 7-10 7-10 0zM7 5H3q0 6 4 6M17 5h4q0 6-4 6M12 15v6M8 21h8",
	sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
	door: "M10 4H4v16h6M9 12h12l-4-4M21 12l-4 4",
	flag: "M5 21V4q4-2 7 0t7 0v10q-4 2-7 0t-7 0",
	sun: "M12 8a4 4 0 1 0 0 8a4 4 0 1 0 0-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5",
	moon: "M10 3a9 9 0 1 0 11 11a8 8 0 0 1-11-11z",
	globe: "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18c-5 5-5 13 0 18c5-5 5-13 0-18M3 12h18",
	steps: "M3 20h6v-6h6V8h6V3",
	crown: "M3 7l5 5 4-8 4 8 5-5-2 12H5z",
};

/** @param {string} name */
export const icon = (name) =>
	copyOf(`icon ${name}`, () =>
		picture(
			name === "back" || name === "next" ? "icon pointing" : "icon",
			"0 0 24 24",
			svg("path", { d: ICONS[name] }),
		),
	);

/** @param {string} name @param {string} label @param {() => void} onclick */
export const iconButton = (name, label, onclick) =>
	h(
		"button",
		{ type: "button", class: "button bare", "aria-label": label, title: label, onclick },
		icon(name),
	);

/** @param {Color} color */
export const shape = (color) =>
	copyOf(`shape ${color}`, () => picture("shape", "-1 -1 26 26", mark(color, 12, 12, 24, `fill ${color}`)));

export const logo = () => picture("logo", "0 0 100 100", ...foursome(50, 50, 44));

/** A card's face, or with no name its back. @param {string} [card] */
export const cardArt = (card) => copyOf(`card ${card}`, () => drawCard(card));

/** @param {string} [card] */
function drawCard(card) {
	const color = /** @type {Color} */ (card?.[0]);
	const blank = svg("rect", { x: 2, y: 2, width: 96, height: 136, rx: 11 });
	/** @param {string} kind @param {Element[]} parts */
	const drawn = (kind, ...parts) => picture(`card ${kind}`, "0 0 100 140", blank, ...parts);
	if (!card) {
		const frame = svg("path", { class: "frame", d: "M50 13l36 57-36 57-36-57z" });
		return drawn("back", frame, ...foursome(50, 70, 17));
	}
	// All that names a card is in its top left corner, which is what shows of it in a fan.
	if (card === "W") return drawn("wild", ...foursome(29, 31, 18), ...foursome(53, 95, 32));
	if (card === "W4") return drawn("wild", face(card), ...foursome(53, 97, 31));
	return drawn(
		color,
		mark(color, 64, 104, 52, "emblem"),
		face(card[1]),
		svg("g", { class: "pip" }, mark(color, 27, 74, 19, "")),
	);
}

/** A small card that is only to be looked at. @param {string} card */
export const smallCard = (card) =>
	h("span", { class: "small", role: "img", "aria-label": cardName(card) }, cardArt(card));

/** @param {string} kind @param {string} viewBox @param {Element[]} parts */
const picture = (kind, viewBox, ...parts) =>
	svg("svg", { class: kind, viewBox, "aria-hidden": true }, ...parts);

/** @param {number} x @param {number} y @param {number} size */
const at = (x, y, size) => `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;

/** @param {Color} color @param {number} x @param {number} y @param {number} size @param {string} kind */
const mark = (color, x, y, size, kind) =>
	svg("path", { d: SHAPES[color], class: kind, transform: at(x, y, size) });

/** @param {number} x @param {number} y @param {number} size */
const foursome = (x, y, size) =>
	COLORS.map((c, i) =>
		mark(c, x + size * (i % 2 ? 0.55 : -0.55), y + size * (i > 1 ? 0.55 : -0.55), size, `fill ${c}`),
	);

/** The number or symbol in a card's corner. @param {string} sign */
const face = (sign) =>
	svg("path", {
		d: ICONS[sign],
		class: sign === "S" ? "stop" : `sign sign-${sign}`,
		transform: at(28, 34, 52),
	});
