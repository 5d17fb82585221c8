// The cards, the colours' shapes and the icons. Each is drawn on a grid of 24.
import { h, svg } from "./dom.js";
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
	S: "M4 6l7 6-7 6M11 6l7 6-7 6M21 6v12",
	R: "M9 3L4 8l5 5M4 8h10a6 6 0 0 1 0 12H9",
	close: "M6 6l12 12M18 6L6 18",
	menu: "M4 6h16M4 12h16M4 18h16",
};

/** @param {string} name */
export const icon = (name) => picture("icon", "0 0 24 24", svg("path", { d: ICONS[name] }));

/** @param {string} name @param {string} label @param {() => void} onclick */
export const iconButton = (name, label, onclick) =>
	h(
		"button",
		{ type: "button", class: "button bare", "aria-label": label, title: label, onclick },
		icon(name),
	);

/** @param {Color} color */
export const shape = (color) => picture("shape", "-1 -1 26 26", mark(color, 12, 12, 24, `fill ${color}`));

export const logo = () => picture("logo", "0 0 100 100", ...foursome(50, 50, 44));

/** A card's face, or with no name its back. @param {string} [card] */
export function cardArt(card) {
	const color = /** @type {Color} */ (card?.[0]);
	const blank = svg("rect", { x: 2, y: 2, width: 96, height: 136, rx: 11 });
	/** @param {string} kind @param {Element[]} parts */
	const drawn = (kind, ...parts) => picture(`card ${kind}`, "0 0 100 140", blank, ...parts);
	if (!card) return drawn("back", ...foursome(50, 70, 22));
	if (card[0] === "W") {
		const corner = card === "W" ? foursome(26, 27, 15) : [face("+4", 28, 26, 34)];
		return drawn("wild", ...corner, ...foursome(50, 90, 33));
	}
	const sign = card[1] === "D" ? "+2" : card[1];
	const middle = { r: 99, y: 89, g: 89, b: 89 }[color];
	const size = (color === "r" || color === "b" ? 34 : 46) * (sign === "+2" ? 0.8 : 1);
	return drawn(
		color,
		face(sign, sign === "+2" ? 27 : 23, 25, 36),
		mark(color, 80, 22, 19, "pip"),
		mark(color, 50, 89, color === "r" || color === "b" ? 80 : 74, "paper"),
		svg("g", { class: "ink" }, face(sign, 50, middle, size)),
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

/** @param {string} sign @param {number} x @param {number} y @param {number} size */
function face(sign, x, y, size) {
	if (sign in ICONS) return svg("path", { d: ICONS[sign], class: "sign", transform: at(x, y, size * 0.85) });
	return svg("text", { x, y: y + size * 0.36, "font-size": size }, sign);
}
