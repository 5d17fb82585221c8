// Shares out the screen among the tables, so that each is as large as it can be.
import { h, patch } from "../lib/dom.js";

/** The least room that each way of drawing a table needs, as its width and height in ems. */
const SHAPES = { wide: [48, 39], tall: [31, 55], small: [28, 20] };
/** Below this share of the page's font size, a whole table cannot be read across a room. */
const LEAST_SCALE = 0.45;

/** @typedef {keyof typeof SHAPES} Shape */
/** @typedef {{el: HTMLElement, reshape(shape: Shape): void}} Table */

/** Find the shape and the number of columns that give the largest font. @param {Shape[]} shapes @param {number} count @param {HTMLElement} stage */
function bestFit(shapes, count, { clientWidth, clientHeight }) {
	const fits = shapes.flatMap((shape) =>
		Array.from({ length: count }, (_, n) => {
			const [across, down] = [n + 1, Math.ceil(count / (n + 1))];
			const [width, height] = SHAPES[shape];
			const font = Math.min(clientWidth / across / width, clientHeight / down / height);
			return { shape, across, down, font };
		}),
	);
	return fits.sort((a, b) => b.font - a.font)[0];
}

export function tableStage() {
	const el = h("div", "stage");
	/** @type {Table[]} */
	let shown = [];
	let room = "";

	/** Each tick calls this. It does nothing unless the tables or their room have changed. @param {Table[]} tables */
	function show(tables) {
		const same = tables.length === shown.length && tables.every((table, at) => table === shown[at]);
		const roomNow = `${el.clientWidth} ${el.clientHeight}`;
		if (same && room === roomNow) return;
		[shown, room] = [tables, roomNow];
		patch(el, ...tables.map((table) => table.el));
		if (!tables.length) return;
		const whole = bestFit(["wide", "tall"], tables.length, el);
		const readable = whole.font >= LEAST_SCALE * Number.parseFloat(getComputedStyle(el).fontSize);
		const { shape, across, down, font } = readable ? whole : bestFit(["small"], tables.length, el);
		for (const table of tables) {
			const size = { width: `${100 / across}%`, height: `${100 / down}%`, fontSize: `${font}px` };
			Object.assign(table.el.style, size);
			table.reshape(shape);
		}
	}
	return { el, show };
}
