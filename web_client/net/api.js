// What the page asks the server over HTTP.
import { confirmPage } from "../lib/cached-page.js";
import { earlyCookie } from "../lib/early.js";

/** @typedef {{presets: Record<string, Rules>, ranges: Record<string, [number, number, boolean]>, needs: Record<string, string>} & CallTerms} Rulebook */

/** @typedef {"erased" | "replaced"} DeadToken */

export const PATIENCE_MS = 15000;

/**
 * It fails with the status as its cause, or with none if there was no answer in time.
 * @param {string} path @param {string} [secret] a token @param {Record<string, string>} [more] headers
 */
export async function get(path, secret, more) {
	const early = more?.["X-Cookie"] === "get" ? earlyCookie() : undefined;
	const giveUp = early?.giveUp ?? new AbortController();
	const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
	try {
		const headers = secret ? { ...more, "X-Token": encodeURIComponent(secret) } : more;
		const reply = await (early?.reply ?? fetch(`api/${path}`, { headers, signal: giveUp.signal }));
		confirmPage(reply);
		if (!reply.ok) throw new Error(path, { cause: reply.status });
		return await reply.json();
	} finally {
		confirmPage();
		clearTimeout(timer);
	}
}

/** @type {Rulebook | undefined} */
let book;

/** @returns {Promise<Rulebook>} */
export async function rulebook() {
	book ??= /** @type {Rulebook} */ (await get("rules"));
	return book;
}

/** By the player's own calendar, as YYYY-MM-DD. */
export function ownDay(daysAgo = 0) {
	const now = new Date();
	return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)).toJSON().slice(0, 10);
}

/** @param {string} secret @returns {Promise<Wire.Player>} */
export const playerOf = (secret) => get(`player?day=${ownDay()}`, secret);

/** Only the server can read or write it. @param {"get" | "set" | "clear"} action @param {string} [secret] @returns {Promise<Wire.Player>} */
export function cookie(action, secret, slot = 0) {
	const query = [location.protocol === "https:" && "secure=1", slot && `slot=${slot}`]
		.filter(Boolean)
		.join("&");
	return get(`cookie/player${query && `?${query}`}`, secret, { "X-Cookie": action });
}

/** Why a token no longer works, if an error's code or an answer says so. @param {string | Wire.Player} said */
export const whyDead = (said) =>
	/** @type {const} */ (["erased", "replaced"]).find((why) =>
		typeof said === "string" ? said === why : said[why],
	);

/** Tell the page that a token no longer works. @param {DeadToken} why @param {unknown} secret @param {boolean} [inside] a table or club */
export const reportDead = (why, secret, inside = false) =>
	dispatchEvent(new CustomEvent("deadToken", { detail: { why, secret, inside } }));

/** @param {string} [table] for a proxy to route on */
export function socketUrl(table) {
	const url = new URL(table ? `ws?table=${encodeURIComponent(table)}` : "ws", location.href);
	url.protocol = url.protocol.replace("http", "ws");
	return url;
}
