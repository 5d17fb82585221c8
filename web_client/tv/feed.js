import { PAGE_VERSION } from "../lib/cached-page.js";
import { socketUrl } from "../net/api.js";
import { Socket } from "../net/socket.js";

const PASSING = /^(store_down|join_timeout|unreadable|too_many_sockets|too_fast)$/;

/** A connection that only shows a table or a club. Nobody may be there to help it, so it keeps trying. */
export class Feed extends Socket {
	/**
	 * @param {Wire.Join | Wire.JoinClub} entry
	 * @param {{view?(view: any, events: GameEvent[]): void, over(why: string, detail: string): void, heard?(message: Wire.Message): void, lost?(): void}} on
	 */
	constructor(entry, on) {
		const end = (/** @type {string} */ why, detail = "") => {
			this.close();
			on.over(why, detail);
		};
		super({
			url: () => socketUrl("club" in entry ? entry.club : entry.table),
			open: () => this.send(entry),
			probe: () => this.send({ type: "ping", page: PAGE_VERSION }),
			lost: () => on.lost?.(),
			message: (message) => {
				on.heard?.(message);
				if (message.type === "welcome") on.view?.(this.view, []);
				else if (message.type === "patch")
					on.view?.(this.view, /** @type {GameEvent[]} */ (message.events ?? []));
				else if (message.type === "pong" && message.stale)
					dispatchEvent(new CustomEvent("stale", { detail: PAGE_VERSION }));
				else if (message.type === "bye") end(message.by_operator ? "operator" : message.why);
				else if (message.type === "error" && PASSING.test(message.code)) this.drop();
				else if (message.type === "error") end(message.code, message.message);
			},
		});
	}
}
