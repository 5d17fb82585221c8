import { banner, toast } from "../lib/notices.js";
import { recall, remember } from "../lib/storage.js";
import { errorText, t } from "../lib/words.js";
import { merge, withAllRules } from "./merge.js";
import { Socket, socketUrl } from "./socket.js";

/** Made here, so that a seat is still ours if the first welcome never arrives. */
function newToken() {
	const token = [...crypto.getRandomValues(new Uint8Array(16))]
		.map((byte) => (byte + 256).toString(16).slice(1))
		.join("");
	remember("token", token);
	return token;
}

/** A stay at one table: the current view, the server's time, and commands that arrive once. */
export class Session {
	/** @type {View | undefined} */
	view;
	table = "";
	link = "";
	lastReplay = "";
	/** @type {(code: string) => void} */
	onMoveCode = () => {};
	#token = recall("token", "") || newToken();
	/** @type {View | undefined} the view as the server has it, which is what patches apply to */
	#sent;
	#seated = false;
	#offset = 0;
	/** @type {Move & {step: number} | undefined} the move on its way; its step makes it safe to send again */
	#move;
	/** @type {string[]} one for each ping that is out, with the command that it follows */
	#unanswered = [];
	#entry;
	#on;
	/** @type {Socket} */
	#socket;

	/**
	 * @param {Entry} entry
	 * @param {{view(view: View, events: GameEvent[]): void, over(why: string, detail: string): void}} on
	 */
	constructor(entry, on) {
		this.#entry = entry;
		this.#on = on;
		this.table = entry.type === "join" ? entry.table : "";
		this.#socket = new Socket({
			url: () => socketUrl(this.table),
			open: () => this.#socket.send({ ...this.#hello(), token: this.#token }),
			message: (message) => this.#hear(message),
			probe: () => this.#ping(""),
			lost: () => {
				if (!this.settled) toast(t("net.maybeLost"));
				this.#unanswered = [];
				this.#seated = false;
				banner(
					this.#socket.blocked
						? t("net.noSockets")
						: this.view
							? t("net.reconnecting")
							: t("net.unreachable"),
				);
			},
		});
	}

	/** The server's time. The device's clock may be wrong, so only its stopwatch is used. */
	now() {
		return performance.now() + this.#offset;
	}

	/** @param {Command} command @returns {boolean} whether it was sent */
	send(command) {
		const text = JSON.stringify(command);
		if (!this.#seated) toast(t("net.notSent"));
		if (!this.#seated || this.#unanswered.includes(text)) return false;
		this.#socket.send(command);
		this.#ping(text); // the server answers in order, so the pong is a receipt
		return true;
	}

	/** @param {Move} command */
	move(command) {
		if (this.#move && this.#seated) return;
		this.#move = { ...command, step: this.view?.step ?? 0 };
		if (this.#seated) this.#socket.send(this.#move);
		else toast(t("net.moveHeld"));
	}

	/** Has everything that was sent been answered? */
	get settled() {
		return !this.#unanswered.some(Boolean);
	}

	/** With no connection the seat cannot be given up, but the page need not stay. */
	leave() {
		if (this.#seated) this.send({ type: "leave" });
		else this.#end("offline", "");
	}

	close() {
		this.#socket.close();
		banner("");
	}

	/** @returns {Entry} */
	#hello() {
		const { view, table } = this;
		if (!view) return this.#entry;
		if (view.you !== undefined) return { type: "join", table, resume: true };
		return { type: "join", table, name: this.#entry.name || recall("name", ""), watch: !view.queued };
	}

	/** @param {string} after */
	#ping(after) {
		this.#unanswered.push(after);
		this.#socket.send({ type: "ping" });
	}

	/** @param {Wire.Message} message */
	#hear(message) {
		if ("now" in message) this.#offset = message.now - performance.now();
		if (message.type === "welcome") this.#welcome(message);
		else if (message.type === "patch")
			this.#show(merge(this.#sent, message.diff), /** @type {GameEvent[]} */ (message.events ?? []));
		else if (message.type === "pong") this.#unanswered.shift();
		else if (message.type === "move_code") this.onMoveCode(message.code);
		else if (message.type === "bye") this.#end(message.why, "");
		else if (message.type === "error") this.#refused(message.code, message.message);
	}

	/** @param {Wire.Welcome} welcome */
	#welcome({ token, table, link, view }) {
		this.#seated = true;
		this.#token = token;
		this.table = table;
		this.link = link ?? new URL(`?table=${table}`, location.href).href;
		this.#socket.settle();
		remember("token", token);
		banner("");
		if (this.#move?.step === view.step) this.#socket.send(this.#move);
		else if (this.#move) toast(t("net.movedOn"));
		this.#show(view, []);
	}

	/** @param {View} sent @param {GameEvent[]} events */
	#show(sent, events) {
		const view = withAllRules(sent);
		this.#sent = sent;
		if (this.#move?.step !== view.step) this.#move = undefined;
		this.view = view;
		this.lastReplay = view.result?.replay ?? this.lastReplay;
		this.#on.view(view, events);
	}

	/** @param {string} code @param {string} message */
	#refused(code, message) {
		if (this.#seated) {
			this.#move = undefined;
			toast(errorText(code, message));
		} else if (
			code === "store_down" ||
			code === "join_timeout" ||
			(this.view && /^(too_|unreadable)/.test(code))
		)
			this.#socket.drop();
		else this.#end(code === "no_seat" && this.view ? "lost_seat" : code, message);
	}

	/** @param {string} why @param {string} detail */
	#end(why, detail) {
		this.close();
		this.#on.over(why, detail);
	}
}
