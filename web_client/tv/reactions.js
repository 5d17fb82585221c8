// The reactions that are showing at a table's seats.

const REACTION_MS = 4000;

export function seatReactions() {
	/** @type {Map<number, {text: string, until: number}>} */
	const showing = new Map();
	let heard = Infinity; // what was said before the television came on is not news

	return {
		/** @param {number} seat */
		at: (seat) => showing.get(seat)?.text,
		/** @param {View} view @param {number} now */
		hear({ chat = {}, seats }, now) {
			for (const [line, { who, text, reaction }] of Object.entries(chat)) {
				if (!reaction || +line <= heard) continue;
				const sender = Object.entries(seats).find(([, { id }]) => who === id);
				if (sender) showing.set(+sender[0], { text, until: now + REACTION_MS });
			}
			heard = Math.max(0, ...Object.keys(chat).map(Number));
		},
		/** Take away those that have had their time, and say whether there were any. @param {number} now */
		expire(now) {
			const before = showing.size;
			for (const [seat, { until }] of showing) if (until <= now) showing.delete(seat);
			return showing.size < before;
		},
	};
}
