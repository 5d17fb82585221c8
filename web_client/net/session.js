import { Line, socketUrl } from "./socket.js";
import { merge } from "./merge.js";
import { banner, toast } from "../lib/notices.js";
import { withAllRules } from "../table/rules.js";
import { recall, remember } from "../lib/storage.js";
import { errorText, words } from "../lib/words.js";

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
	/** @type {Command | undefined} the move on its way; its step makes it safe to send again */
	#move;
	/** @type {string[]} one for each ping that is out, with the command that it follows */
	#unanswered = [];
	#entry;
	#on;
	/** @type {Line} */
	#line;

	/**
	 * @param {Command} entry a create or a join
	 * @param {{view(view: View, events: GameEvent[]): void, over(why: string, detail: string): void}} on
	 */
	constructor(entry, on) {
		this.#entry = entry;
		this.#on = on;
		this.table = `${entry.table ?? ""}`;
		this.#line = new Line({
			url: () => socketUrl(this.table),
			open: () => this.#line.send({ ...this.#hello(), token: this.#token }),
			message: (message) => this.#hear(message),
			probe: () => this.#ping(""),
			lost: () => {
				if (!this.settled) toast(words.maybeLost);
				this.#unanswered = [];
				this.#seated = false;
				banner(this.#line.blocked ? words.noSockets : this.view ? words.reconnecting : words.unreachable);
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
		if (!this.#seated) toast(words.notSent);
		if (!this.#seated || this.#unanswered.includes(text)) return false;
		this.#line.send(command);
		this.#ping(text); // the server answers in order, so the pong is a receipt
		return true;
	}

	/** @param {Command} command */
	move(command) {
		if (this.#move && this.#seated) return;
		this.#move = { ...command, step: this.view?.step };
		if (this.#seated) this.#line.send(this.#move);
		else toast(words.moveHeld);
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
		this.#line.close();
		banner("");
	}

	#hello() {
		const { view, table } = this;
		if (!view) return this.#entry;
		if (view.you !== undefined) return { type: "join", table, resume: true };
		return { type: "join", table, name: this.#entry.name || recall("name", ""), watch: !view.queued };
	}

	/** @param {string} after */
	#ping(after) {
		this.#unanswered.push(after);
		this.#line.send({ type: "ping" });
	}

	/** @param {any} message */
	#hear(message) {
		if (message.now) this.#offset = message.now - performance.now();
		if (message.type === "welcome") this.#welcome(message);
		else if (message.type === "patch") this.#show(merge(this.#sent, message.diff), message.events ?? []);
		else if (message.type === "pong") this.#unanswered.shift();
		else if (message.type === "move_code") this.onMoveCode(message.code);
		else if (message.type === "bye") this.#end(message.why, "");
		else if (message.type === "error") this.#refused(message.code, message.message);
	}

	/** @param {{token: string, table: string, link?: string, view: View}} welcome */
	#welcome({ token, table, link, view }) {
		this.#seated = true;
		this.#token = token;
		this.table = table;
		this.link = link ?? new URL(`?table=${table}`, location.href).href;
		this.#line.settle();
		remember("token", token);
		banner("");
		if (this.#move?.step === view.step) this.#line.send(this.#move);
		else if (this.#move) toast(words.movedOn);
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
		} else if (code === "store_down" || code === "join_timeout" || (this.view && code.startsWith("too_")))
			this.#line.drop();
		else this.#end(code === "no_seat" && this.view ? "lost_seat" : code, message);
	}

	/** @param {string} why @param {string} detail */
	#end(why, detail) {
		this.close();
		this.#on.over(why, detail);
	}
}
