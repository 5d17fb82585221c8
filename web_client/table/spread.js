// Where the cards of a hand lie: in the fewest rows in which every card shows its corner.
const TOUCH = 30; // the narrowest strip of a card, in pixels, that a finger can still hit
const LIFT = 14;
const SMALLEST = 50;
const EDGE = 8;
const CORNER = 0.5; // how much of a card's width its number takes
const TOP = 0.8; // the same, with the small shape beside it
const BAND = 0.62; // how far down the card they reach, also in widths
const TILT = 6; // degrees, at each end of a single row

/** @param {HTMLElement} el @param {{width: number, height: number}} room @param {HTMLElement[]} cards */
export function spread(el, room, cards) {
	if (!room.width) return;
	const across = room.width - 2 * EDGE;
	// A big hand takes room from the table, up to a point; after that it scrolls.
	const fewest = Math.ceil(cards.length / (1 + Math.floor((across - SMALLEST) / TOUCH)));
	el.style.minHeight = `min(40vh, ${LIFT + 16 + SMALLEST * 1.4 + (TOUCH + LIFT) * (fewest - 1)}px)`;
	const down = room.height - LIFT - 16;
	let rows = 0;
	let width, each, step;
	do {
		rows++;
		each = Math.ceil(cards.length / rows);
		const tallest = (down - LIFT * (rows - 1)) / (1.4 + BAND * (rows - 1));
		const widest = rows > 1 ? across / (1 + TOP * (each - 1)) : Infinity;
		width = Math.max(SMALLEST, Math.min(124, across / 4.1, tallest, widest));
		// One row of smaller cards is easier to read than two.
		const fitting = Math.min(
			across - 17 - TOUCH * (cards.length - 1),
			(across - 17) / (1 + CORNER * (cards.length - 1)),
		);
		if (rows === 1) width = Math.min(width, Math.max(56, fitting));
		step = Math.min(
			width * (rows > 1 ? 1.06 : 0.8),
			(across - width - (rows > 1 ? 0 : 16)) / Math.max(1, each - 1),
		);
	} while (each > 1 && step < Math.max(TOUCH, width * CORNER));
	const drop = Math.max(TOUCH + LIFT, Math.min(width * 0.85 + LIFT, (down - width * 1.4) / (rows - 1 || 1)));
	const spare = down - width * 1.4 - drop * (rows - 1);
	const top = LIFT + 2 + Math.max(0, spare / 2);
	el.style.setProperty("--card", `${width}px`);
	const topsOnly = rows > 1 && step > width * TOP - 1;
	el.classList.toggle("tops-only", topsOnly);
	// Large text makes the cards larger, but only until they would cover each other's numbers.
	const uncovered = Math.min(step / (topsOnly ? TOP : CORNER), rows > 1 ? (drop - LIFT) / BAND : Infinity);
	el.style.setProperty("--widest", `${Math.max(width, uncovered)}px`);
	el.classList.toggle("scrolls", spare < -TOUCH);
	cards.forEach((card, place) => {
		const row = Math.floor(place / each);
		const inRow = Math.min(each, cards.length - row * each);
		const aside = (place % each) - (inRow - 1) / 2;
		const lean = rows > 1 ? 0 : aside / Math.max(2, (inRow - 1) / 2);
		const [x, y] = [
			(room.width - width) / 2 + step * aside,
			top + drop * row + 8 * lean ** 2 - (rows > 1 ? 0 : 3),
		];
		card.style.setProperty("--at", `translate(${x}px, ${y}px) rotate(${lean * TILT}deg)`);
	});
}
