import { socketUrl } from "../net/api.js";
import { merge } from "../net/merge.js";
import { Socket } from "../net/socket.js";

const PASSING = /^(store_down|join_timeout|unreadable|too_many_sockets|too_fast)$/;

/** A connection that only shows a table or a club. Nobody may be there to help it, so it keeps trying. */
export class Feed {
	link = "";
	#offset = 0;
	/** @type {any} */
	#view;

	/**
	 * @param {Wire.Join | Wire.JoinClub} entry
	 * @param {{view?(view: any, events: GameEvent[]): void, over(why: string, detail: string): void, heard?(message: Wire.Message): void, lost?(): void}} on
	 */
	constructor(entry, on) {
		const [kind, code] = "club" in entry ? ["club", entry.club] : ["table", entry.table];
		const end = (/** @type {string} */ why, detail = "") => {
			this.socket.close();
			on.over(why, detail);
		};
		/** @type {Socket} */
		this.socket = new Socket({
			url: () => socketUrl(code),
			open: () => this.socket.send(entry),
			probe: () => this.socket.send({ type: "ping" }),
			lost: () => on.lost?.(),
			message: (/** @type {Wire.Message} */ message) => {
				if ("now" in message) this.#offset = message.now - performance.now();
				on.heard?.(message);
				if (message.type === "welcome") {
					this.socket.settle();
					this.link = message.link ?? new URL(`./?${kind}=${code}`, location.href).href;
					this.#view = message.view;
					on.view?.(this.#view, []);
				} else if (message.type === "patch") {
					this.#view = merge(this.#view, message.diff);
					on.view?.(this.#view, /** @type {GameEvent[]} */ (message.events ?? []));
				} else if (message.type === "bye") end(message.by_operator ? "operator" : message.why);
				else if (message.type === "error" && PASSING.test(message.code)) this.socket.drop();
				else if (message.type === "error") end(message.code, message.message);
			},
		});
	}

	/** The server's time. */
	now() {
		return performance.now() + this.#offset;
	}
}
