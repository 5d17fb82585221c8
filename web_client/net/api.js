// What the page asks the server over HTTP.

/** @typedef {{presets: Record<string, Rules>, ranges: Record<string, [number, number, boolean]>} & CallTerms} Rulebook */

/** @type {Rulebook | undefined} */
let book;

/** @returns {Promise<Rulebook>} */
export async function rulebook() {
	book ??= /** @type {Rulebook} */ (await (await fetch("api/rules")).json());
	return book;
}
