// Keeps this browser's cache of the player, and the cookie, in step with the server.
import { languageSettled } from "../lib/language.js";
import { banner, showNotice } from "../lib/notices.js";
import {
	applyPlayer,
	become,
	dropName,
	forget,
	heldToken,
	isKnown,
	lastSave,
	needsSaving,
	nextToken,
	onChange,
	players,
	saving,
	switchPlayer,
	takeNextToken,
} from "../lib/player.js";
import { asPlayer, currentSlot, device, recall, remember } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { cookie, playerOf, reportDead, whyDead } from "./api.js";
import { request } from "./request.js";

const SAVE_AFTER_MS = 1000;
const RENEW_COOKIE_MS = 30 * 86_400_000;
const TRIES_WHEN_REFUSED = 3;
const LONGEST_RETRY_MS = 5000;

const ignore = () => {};
/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @returns {Promise<string>} the address that links to this server begin with */
export async function savePlayer(resetStats = false) {
	const { command, done } = saving(resetStats);
	try {
		const { profile, link } = await request(command);
		done(profile);
		return link ?? new URL(".", location.href).href;
	} catch (error) {
		if (!command.name || /** @type {Error} */ (error).cause !== "bad_name") throw error;
		dropName(command.name);
		return savePlayer(resetStats);
	}
}

/** A failure costs nothing: the change stays marked, and goes with the next one. */
const saveChanges = () => isKnown() && needsSaving() && savePlayer().catch(ignore);

/** How often the server has sent a player unasked. An answer that one has overtaken may be out of date. */
let received = 0;

/** Load the player's places, their stats, and what other devices have changed. @returns {Promise<unknown>} */
export async function refreshPlayer() {
	const [asked, before, heard] = [heldToken(), lastSave(), received];
	if (!asked) return;
	const player = await playerOf(asked);
	if (player.notice) showNotice(player.notice);
	const why = whyDead(player);
	if (why) return reportDead(why, asked);
	if (asked !== heldToken()) return;
	if (before !== lastSave() || heard !== received) return refreshPlayer();
	applyPlayer(player);
}

/** Take in what the server has sent of a player who is being watched. @param {Wire.Player} player */
export function receivePlayer(player) {
	received++;
	const why = whyDead(player);
	if (why) return reportDead(why, player.token);
	for (const slot of players()) if (asPlayer(slot, heldToken) === player.token) applyPlayer(player, slot);
}

/** The cookie is left alone while it may be the only way back to some other player. */
const ownsCookie = () => !device.recall("spareCookie", false);

/** Give the cookie to the player who is here. Call it once nobody would be lost by that. */
export function takeCookie() {
	device.remember("spareCookie", undefined);
	keepCookies();
}

/**
 * Read the cookie, however long the server takes to come back: no answer is not "no player". A
 * server or proxy that keeps refusing must not keep anyone from playing, so that gives nothing.
 */
async function readCookie() {
	let answer;
	for (let tries = 1; !answer; tries++) {
		try {
			answer = await cookie("get");
		} catch (error) {
			const refused = Number(/** @type {Error} */ (error).cause) < 500;
			if (heldToken() || (refused && tries >= TRIES_WHEN_REFUSED)) break;
			await languageSettled();
			if (!refused) banner(t(navigator.onLine ? "net.unreachable" : "net.offline"));
			await pause(Math.min(LONGEST_RETRY_MS, 150 * 2 ** tries));
		}
	}
	banner("");
	return answer;
}

/** @param {number} slot @param {string} secret */
function restoreAnother(slot, secret) {
	asPlayer(slot, () => become(secret));
	playerOf(secret).then(
		(player) => asPlayer(slot, heldToken) === secret && applyPlayer(player, slot),
		ignore,
	);
}

/**
 * Bring back the player of a browser that has deleted what scripts stored, but still has the cookie.
 * @returns {Promise<string | undefined>} the cookie's token, if someone else has begun to play here
 */
export async function restorePlayer() {
	if (!heldToken() && players().length) switchPlayer(players()[0]); // another tab has taken ours off
	if (heldToken() && ownsCookie()) return;
	device.remember("spareCookie", true);
	const answer = await readCookie();
	if (!answer) return;
	const [token, why, here] = [answer.token, whyDead(answer), heldToken()];
	const others = Object.entries(answer.others ?? {}).filter(([slot]) => !players().includes(+slot));
	for (const [slot, theirs] of others) restoreAnother(+slot, theirs);
	if (token && here && token !== here) return token;
	takeCookie();
	if (why) reportDead(why, "");
	if (here || !(token || others.length)) return;
	if (token) become(token);
	else switchPlayer(+others[0][0]);
	await refreshPlayer().catch(ignore); // the home page asks again, and a table needs only the token
}

/** @type {Set<string>} the tokens that cookies are being given */
const forCookies = new Set();

function keepCookies() {
	for (const slot of ownsCookie() ? players() : []) {
		const [secret, known, at] = asPlayer(
			slot,
			() => /** @type {const} */ ([heldToken(), isKnown(), recall("cookieAt", 0)]),
		);
		if (!known || forCookies.has(secret) || Math.abs(Date.now() - at) < RENEW_COOKIE_MS) continue;
		forCookies.add(secret);
		const note = () => secret === heldToken() && remember("cookieAt", Date.now());
		cookie("set", secret, slot)
			.then(() => asPlayer(slot, note), ignore)
			.finally(() => forCookies.delete(secret));
	}
}

let erasing = false;

/** Take a player off this device. That erases nothing. */
export async function takeOff(slot = currentSlot()) {
	forget(slot);
	if (ownsCookie()) await cookie("clear", "", slot).catch(ignore);
}

export async function erasePlayer() {
	erasing = true;
	try {
		if (heldToken()) await request({ type: "erase_player", token: heldToken() });
		await takeOff();
	} finally {
		erasing = false;
	}
}

/** Only this browser stays the player. */
export async function signOutOthers() {
	await savePlayer();
	const old = heldToken();
	await request({ type: "replace_token", token: old, new_token: nextToken() });
	if (heldToken() === old) takeNextToken();
}

/** @param {(why: import("./api.js").DeadToken, inside: boolean) => void} onForgotten another device has ended our token */
export function keepPlayerSaved(onForgotten) {
	let timer = 0;
	onChange(() => {
		keepCookies();
		clearTimeout(timer);
		timer = setTimeout(saveChanges, SAVE_AFTER_MS);
	});
	document.addEventListener("visibilitychange", () =>
		document.hidden ? saveChanges() : refreshPlayer().catch(ignore),
	);
	addEventListener("deadToken", (event) => {
		const { why, secret, inside } = /** @type {CustomEvent} */ (event).detail;
		if (secret !== heldToken()) {
			for (const slot of players()) if (asPlayer(slot, heldToken) === secret) takeOff(slot);
			return;
		}
		if (erasing || (why === "replaced" && takeNextToken())) return;
		takeOff();
		onForgotten(why, inside);
	});
}
