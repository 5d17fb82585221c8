// The players on this device who are at one table or in one club. Each has a session of their own, and
// the server sees ordinary players. To the page they are one session: that of whoever holds the device.
import { may } from "../lib/may.js";
import { toast } from "../lib/notices.js";
import { myName, players } from "../lib/player.js";
import { asPlayer, currentSlot, device } from "../lib/storage.js";
import { errorText, maybe } from "../lib/words.js";
import { Session } from "./session.js";

const EVENING_MS = 8 * 3_600_000;
const PLACES_KEPT = 20;
const FOR_ALL = ["ready", "one_more", "leave", "sit_out", "give_seat"];

/** @typedef {Record<string, {slots: number[], at: number}>} Evenings by the lasting part of a place's code */

const evenings = () => Object.entries(device.recall("together", /** @type {Evenings} */ ({})));

/** Who on this device has been at this place tonight. @param {string} code @returns {number[]} */
function together(code) {
	const [, last] = evenings().find(([place]) => place === code.slice(0, 10).toUpperCase()) ?? [];
	return last && Date.now() - last.at < EVENING_MS
		? players().filter((slot) => last.slots?.includes(slot))
		: [];
}

/** @param {string} code @param {number[]} slots */
export function keepTogether(code, slots) {
	const key = code.slice(0, 10);
	const others = evenings().filter(([place]) => place !== key);
	if (slots.length > 1) others.push([key, { slots, at: Date.now() }]);
	if (slots.length > 1 || others.length < evenings().length)
		device.remember("together", Object.fromEntries(others.slice(-PLACES_KEPT)));
}

/** What only the holder of a hand may see or do. */
const OF_THE_HAND = [
	"hand",
	"playable",
	"companions",
	"swaps",
	"can",
	"drawn",
	"call_by",
	"shown",
	"hint",
	"gave",
];
/** What goes with a host's permissions. */
const OF_THE_HOST = ["offers", "absent", "protected", "removed", "suggested_seatings", "match_minutes"];

export class Party {
	/** @type {Session[]} */
	sessions = [];
	/** @type {Session} whose view is shown, and whose moves are sent */
	holder;
	/** Whether the holder's cards are hidden, until they say that they have the device. */
	covered = false;
	#inClub;
	#on;

	/**
	 * @param {Entry} entry
	 * @param {{view(view: View, events: GameEvent[]): void, joined?(): void, over(why: string, detail: string): void, heard?(): void}} on
	 *   `heard` is told of each player's new view, before the holder's is shown
	 */
	constructor(entry, on, slot = currentSlot()) {
		this.#on = on;
		this.#inClub = entry.type.endsWith("club");
		this.holder = this.#open(entry, slot);
		const others = together(this.table);
		if (others.includes(slot)) for (const other of others) this.bring(other, true);
	}

	get table() {
		return this.holder.table;
	}
	get link() {
		return this.holder.link;
	}
	get nudged() {
		return this.holder.nudged;
	}
	get moving() {
		return this.holder.moving;
	}
	get slots() {
		return this.sessions.map((one) => one.slot);
	}

	/** The holder's, with what any of them may do, since a parent is host whoever has the device. @returns {View | undefined} */
	get view() {
		const own = this.holder.view;
		if (!own || (this.sessions.length < 2 && !this.covered)) return own;
		const views = this.sessions.flatMap(({ view }) => view ?? []);
		const theirs = views
			.flatMap((view) => view.may ?? [])
			.filter((what) => what !== "back" && what !== "sit");
		const host = Object.entries(views.find((view) => may(view, "give_time")) ?? {});
		const fields = Object.entries(own).filter(([field]) => !(this.covered && OF_THE_HAND.includes(field)));
		return /** @type {View} */ ({
			...Object.fromEntries([...fields, ...host.filter(([field]) => OF_THE_HOST.includes(field))]),
			may: [...new Set([...(own.may ?? []), ...theirs])],
			to_answer: [...new Set(views.flatMap((view) => view.to_answer ?? []))],
			covered: this.covered,
		});
	}

	now() {
		return this.holder.now();
	}

	/** @param {Move} move */
	move(move) {
		return this.holder.move(move);
	}

	/** It goes from the holder, from whoever may send it, or from them all. @param {Command} command */
	async send(command, quiet = false) {
		const type = /** @type {import("../lib/may.js").Permission} */ (command.type);
		const allowed = [this.holder, ...this.sessions].filter(({ view }) => may(view, type));
		const everyone = command.type === "leave" ? this.sessions : [...new Set(allowed)];
		const senders = FOR_ALL.includes(type) && everyone.length ? everyone : [allowed[0] ?? this.holder];
		// One agreement may settle a request, and the next is then refused.
		const sent = senders.map((one, place) => one.send(command, quiet || place > 0));
		return sent[0];
	}

	leave() {
		for (const one of [...this.sessions]) one.leave();
	}

	close() {
		for (const one of this.sessions) one.close();
	}

	/** A club has a new link. @param {string} code */
	moveTo(code) {
		for (const one of this.sessions) [one.link, one.table] = [one.link.replace(one.table, code), code];
	}

	/** Have another of the device's players join. @param {number} slot @param {boolean} [resume] only if they have a place */
	bring(slot, resume = false) {
		if (this.slots.includes(slot)) return;
		const [code, name] = [this.table, asPlayer(slot, myName)];
		const way = this.#inClub
			? /** @type {const} */ ({ type: "join_club", club: code })
			: /** @type {const} */ ({ type: "join", table: code });
		this.#open({ ...way, name, resume }, slot, resume);
	}

	/** One of several stops playing here. They leave a table, and stay a member of a club. @param {number} slot */
	sendAway(slot) {
		const session = this.sessions.find((one) => one.slot === slot);
		if (!this.#inClub) return session?.leave();
		session?.close();
		if (session) this.#ended(session, "left", "", true);
	}

	/** @param {Entry} entry @param {number} slot @param {boolean} [unasked] so nobody is told if it fails */
	#open(entry, slot, unasked = false) {
		/** @type {Session} */
		const session = new Session(
			entry,
			{
				view: (_, events) => this.#heard(session, events),
				joined: () => {
					if (this.sessions.length > 1) keepTogether(session.table, this.slots);
					if (session === this.holder) this.#on.joined?.();
				},
				over: (why, detail) => this.#ended(session, why, detail, unasked),
			},
			slot,
		);
		this.sessions.push(session);
		return session;
	}

	/** @param {Session} session @param {GameEvent[]} events */
	#heard(session, events) {
		const before = `${this.holder.slot} ${this.covered}`;
		this.#on.heard?.();
		const { view, holder } = this;
		if (!view) return;
		// Another's view can change what may be done, but in the middle of a round seldom does.
		const changed = before !== `${holder.slot} ${this.covered}` || !events.length || view.phase !== "playing";
		if (session === holder || changed) this.#on.view(view, session === holder ? events : []);
	}

	/** @param {Session} session @param {string} why @param {string} detail @param {boolean} unasked */
	#ended(session, why, detail, unasked) {
		const others = this.sessions.filter((one) => one !== session);
		if (!others.length) return this.#on.over(why, detail);
		this.sessions = others;
		if (session === this.holder)
			[this.holder, this.covered] = [others[0], others[0].view?.phase === "playing"];
		if (why !== "closed") keepTogether(session.table, this.slots);
		if (!unasked && why !== "left" && why !== "closed")
			toast(maybe(`ending.${why}`) ?? errorText(why, detail));
		if (why !== "closed") this.#heard(this.holder, []);
	}
}
