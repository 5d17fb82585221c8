// What the page asks the server over HTTP.
import { token } from "../lib/player.js";

/** @typedef {{presets: Record<string, Rules>, ranges: Record<string, [number, number, boolean]>, defaults: Rules, needs: Record<string, string>} & CallTerms} Rulebook */

export const PATIENCE_MS = 15000;

/**
 * It fails with the status as its cause, or with none if there was no answer in time.
 * @param {string} path @param {string} [secret] a token
 */
export async function get(path, secret) {
	const giveUp = new AbortController();
	const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
	try {
		const headers = secret ? { "X-Token": encodeURIComponent(secret) } : undefined;
		const reply = await fetch(`api/${path}`, { headers, signal: giveUp.signal });
		if (!reply.ok) throw new Error(path, { cause: reply.status });
		return await reply.json();
	} finally {
		clearTimeout(timer);
	}
}

/** @type {Rulebook | undefined} */
let book;

/** @returns {Promise<Rulebook>} */
export async function rulebook() {
	if (book) return book;
	/** @type {Rulebook} */
	const sent = await get("rules");
	for (const [name, preset] of Object.entries(sent.presets))
		sent.presets[name] = { ...sent.defaults, ...preset };
	book = sent;
	return sent;
}

/** @returns {Promise<Wire.Profile | undefined>} */
export const profileOf = async (secret = token()) => (await get("player", secret)).profile;

/** @param {string} [table] for a proxy to route on */
export function socketUrl(table) {
	const url = new URL(table ? `ws?table=${encodeURIComponent(table)}` : "ws", location.href);
	url.protocol = url.protocol.replace("http", "ws");
	return url;
}
