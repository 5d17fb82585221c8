// A second shuffle, written only from "The algorithm" in docs/replays.md. It shares no code with
// the engine, so agreement between the two shows that the docs are enough to check a deal.
// Reads a JSON list of jobs from standard input and prints a JSON list of results.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/**
 * @typedef {object} Job
 * @property {string} seed
 * @property {number[]} seats The occupied seats, counted from 0.
 * @property {number} hand Cards per seat.
 * @property {string[]} discards The discards to reshuffle, oldest first, top card last.
 * @property {number} reshuffle Which reshuffle, counted from 1.
 */

const SEATS = 4;
const RANGE = 2 ** 32;

/**
 * @param {string} text
 * @returns {Buffer}
 */
function sha256(text) {
	return createHash("sha256").update(text, "ascii").digest();
}

/** @returns {string[]} */
function deck() {
	const cards = [];
	for (const colour of "rygb") {
		cards.push(`${colour}0`);
		for (const face of "123456789SRD") cards.push(colour + face, colour + face);
	}
	return [...cards, "W", "W", "W", "W", "W4", "W4", "W4", "W4"];
}

/**
 * @param {string} seed
 * @param {number} n
 * @returns {Generator<number, never>}
 */
function* numbers(seed, n) {
	for (let block = 0; ; block++) {
		const hash = sha256(`${seed}:${n}:${block}`);
		for (let word = 0; word < 8; word++) yield hash.readUInt32BE(word * 4);
	}
}

/**
 * @param {string[]} cards
 * @param {string} seed
 * @param {number} n
 * @returns {string[]}
 */
function shuffle(cards, seed, n) {
	const result = [...cards];
	const stream = numbers(seed, n);
	for (let i = result.length - 1; i >= 1; i--) {
		// Numbers at or above the limit would favour the low places.
		const limit = RANGE - (RANGE % (i + 1));
		let x = stream.next().value;
		while (x >= limit) x = stream.next().value;
		const j = x % (i + 1);
		[result[i], result[j]] = [result[j], result[i]];
	}
	return result;
}

/**
 * @param {Job} job
 * @returns {{commitment: string, hands: string[][], discards: string[], pile: string[], reshuffled: string[]}}
 */
function run(job) {
	const pile = shuffle(deck(), job.seed, 0);
	const hands = [];
	for (let seat = 0; seat < SEATS; seat++) {
		hands.push(job.seats.includes(seat) ? pile.splice(0, job.hand) : []);
	}
	// The colour letter is part of the pattern because "W4" also ends in a digit.
	const first = pile.findIndex((card) => /^[rygb][0-9]$/.test(card));
	if (first < 0) throw new Error("No number card is left to start the discards.");
	const discards = pile.splice(0, first + 1);
	return {
		commitment: sha256(job.seed).toString("hex"),
		hands,
		discards,
		pile,
		reshuffled: shuffle(job.discards.slice(0, -1), job.seed, job.reshuffle),
	};
}

/** @type {Job[]} */
const jobs = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(jobs.map(run)));
