// Keeps an open home page up to date. The server sends what changes, so the page never polls.
import { noteUpgrade, PAGE_VERSION } from "../lib/cached-page.js";
import { showNotice } from "../lib/notices.js";
import { heldToken, onChange, players } from "../lib/player.js";
import { asPlayer } from "../lib/storage.js";
import { ownDay, socketUrl } from "./api.js";
import { receivePlayer, refreshPlayer } from "./player-sync.js";
import { Socket } from "./socket.js";

const TICK_MS = 1000;
const NEWCOMER_MS = 5000; // they have only notices to hear, and most have begun to play by then
const SLEPT_MS = 5000;
const MINUTE_MS = 60_000;

const url = () => new URL("?watch", socketUrl());
const refresh = () => document.hidden || refreshPlayer().catch(() => {}); // the socket brings it too

/** Follow all of this device's players for as long as the page is visible. @param {AbortSignal} ended */
export function watchPlayers(ended) {
	/** @type {Socket | undefined} */
	let socket;
	let asked = "";
	let ticked = Date.now();
	let since = performance.now();

	const ping = () => socket?.send({ type: "ping", page: PAGE_VERSION });

	/** Tell the server whom to watch, if that or the date has changed. */
	function ask() {
		const [tokens, day] = [players().map((slot) => asPlayer(slot, heldToken)), ownDay()];
		if (asked === `${tokens}${day}`) return;
		asked = `${tokens}${day}`;
		socket?.send({ type: "watch_players", tokens, day });
	}

	function open() {
		asked = "";
		ping();
		ask();
	}

	function close() {
		socket?.close();
		socket = undefined;
	}

	/** @param {Wire.Message} said */
	function message(said) {
		if (said.type === "player") receivePlayer(said);
		else if (said.type === "notice") showNotice(said);
		else if (said.type === "pong" && said.stale) noteUpgrade();
		else if (said.type === "error" && said.code !== "unreadable") {
			// Trying again at once would only use up more of this network's allowance.
			close();
			since = performance.now() + MINUTE_MS;
			refresh();
		}
	}

	function check() {
		// A computer that sleeps loses its socket, and need not tell the page of either.
		if (document.hidden || Date.now() - ticked > SLEPT_MS) close();
		ticked = Date.now();
		// Whoever only passes through the home page opens no socket.
		const waited = performance.now() - since > (heldToken() ? TICK_MS / 2 : NEWCOMER_MS);
		if (document.hidden || !(socket || waited)) return;
		socket ??= new Socket({ url, open, message, lost() {}, probe: ping }, MINUTE_MS);
		ask();
	}

	const timer = setInterval(check, TICK_MS);
	// Not in the capture phase: a socket made there would hear the same event, and start again.
	addEventListener("visibilitychange", check, { signal: ended });
	onChange(check, ended);
	ended.addEventListener("abort", () => {
		clearInterval(timer);
		close();
	});
	refresh();
}
