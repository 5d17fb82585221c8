import { openSocket } from "../lib/early.js";
import { get } from "./api.js";
import { merge } from "./merge.js";

const ON_PURPOSE = 1000; // a club keeps no seat for a member who closes the socket with this
const QUIET_MS = 4000;
const ANSWER_MS = 3000; // on a slow line, twice what the socket took to open
const OPEN_MS = 15000;

/** Is it our server that answers plain requests, and not a proxy's error or a Wi-Fi's login page? */
const serverAnswers = () =>
	get("rules").then(
		(book) => !!book?.presets,
		() => false,
	);

/** A socket to one table or club, or the home page's. It keeps the view and the server's time, notices when it has died, and comes back. */
export class Socket {
	/** @type {any} a table's or a club's */
	view;
	link = "";
	#offset = 0;
	/** @type {WebSocket | undefined} */
	#socket;
	#timer = 0;
	#tries = 0;
	#waiting = false;
	#opened = 0;
	#patience = ANSWER_MS;
	#serverUp = false;
	/** Whether sockets fail while plain requests get through. */
	blocked = false;
	#ended = new AbortController();
	#on;
	#quiet;

	/**
	 * @param {{url(): URL, open(): void, message(message: Wire.Message): void, lost(): void, probe(): void}} on
	 * @param {number} quiet how long the server may be silent before `probe` is called
	 */
	constructor(on, quiet = QUIET_MS) {
		this.#quiet = quiet;
		this.#on = on;
		const options = { signal: this.#ended.signal };
		// A phone can kill the socket while locked, with no event.
		for (const name of ["visibilitychange", "pageshow", "online", "offline"]) {
			const wake = (/** @type {Event} */ event) => {
				const firstLoad = event instanceof PageTransitionEvent && !event.persisted;
				if (!document.hidden && !firstLoad) this.#wake();
			};
			addEventListener(name, wake, options);
		}
		this.#connect();
	}

	/** @param {Command} command */
	send(command) {
		if (this.#socket?.readyState !== WebSocket.OPEN) return;
		this.#socket.send(JSON.stringify(command));
		if (!this.#waiting) this.#after(this.#patience, () => this.drop());
		this.#waiting = true;
	}

	/** The server's time. The device's clock may be wrong, so only its stopwatch is used. */
	now() {
		return performance.now() + this.#offset;
	}

	drop() {
		this.#disconnect();
		// Jitter keeps a restarted server from meeting everyone at once.
		this.#after(Math.min(5000, 300 * 2 ** this.#tries++) * (0.5 + Math.random() / 2), () => this.#connect());
		this.#on.lost();
	}

	close() {
		this.#ended.abort();
		this.#disconnect(ON_PURPOSE);
	}

	#connect() {
		const { socket, began } = openSocket(this.#on.url());
		this.#socket = socket;
		const wasUp = this.#serverUp;
		socket.onopen = () => {
			this.#opened++;
			this.#patience = Math.max(ANSWER_MS, 2 * (performance.now() - began));
			this.#serverUp = this.blocked = false;
			socket.onclose = () => this.drop();
			this.#on.open();
		};
		socket.onclose = () => {
			this.drop();
			this.#diagnose(wasUp);
		};
		socket.onmessage = ({ data }) => {
			this.#waiting = false;
			this.#after(this.#quiet, () => document.hidden || this.#on.probe());
			this.#receive(JSON.parse(data));
		};
		this.#after(OPEN_MS, () => this.drop());
	}

	/** @param {Wire.Message & {club?: string}} message */
	#receive(message) {
		if ("now" in message) this.#offset = message.now - performance.now();
		if (message.type === "welcome") {
			const place = message.club
				? `club=${message.club}`
				: `table=${/** @type {Wire.Welcome} */ (message).table}`;
			this.link = message.link ?? new URL(`./?${place}`, location.href).href;
			this.view = message.view;
			this.#tries = 0; // the next loss starts with a short wait again
		} else if (message.type === "patch") this.view = merge(this.view, message.diff);
		else if (message.type === "pong" && !this.view) this.#tries = 0; // the home page gets no welcome
		this.#on.message(message);
	}

	/**
	 * A server that answered both before and after a socket failed to open was not just restarting.
	 * @param {boolean} wasUp
	 */
	async #diagnose(wasUp) {
		const opened = this.#opened;
		const up = await serverAnswers();
		if (opened !== this.#opened || this.#ended.signal.aborted) return;
		this.#serverUp = up;
		this.blocked = up && (wasUp || this.blocked);
		this.#on.lost();
	}

	#wake() {
		if (this.#socket?.readyState === WebSocket.OPEN) return this.#on.probe();
		if (this.#socket) this.#on.lost();
		this.#disconnect();
		this.#connect();
	}

	/** @param {number} [code] */
	#disconnect(code) {
		clearTimeout(this.#timer);
		this.#waiting = false;
		if (this.#socket)
			Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close(code);
		this.#socket = undefined;
	}

	/** @param {number} ms @param {() => void} then */
	#after(ms, then) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(then, ms);
	}
}
