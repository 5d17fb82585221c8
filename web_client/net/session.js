import { noteUpgrade, PAGE_VERSION } from "../lib/cached-page.js";
import { banner, showNotice, toast } from "../lib/notices.js";
import { notificationSweeper } from "../lib/notifications.js";
import {
	deviceId,
	heldToken,
	myFace,
	myName,
	needsSaving,
	savedParts,
	saving,
	token,
} from "../lib/player.js";
import { asPlayer, currentSlot, remember } from "../lib/storage.js";
import { errorText, t } from "../lib/words.js";
import { reportDead, socketUrl, whyDead } from "./api.js";
import { Socket } from "./socket.js";

const TRIES_DURING_AN_UPGRADE = 5;

/** @typedef {{text: string, quiet: boolean, refused?: boolean, settle(accepted: boolean): void}} Asked */

/** How another socket takes the place that this view is of. @param {View} view @param {string} table or club @returns {Wire.Join | Wire.JoinClub} */
export function entryAgain(view, table, name = "") {
	if ("members" in view) return { type: "join_club", club: table, resume: !!view.you, watch: !view.you };
	if (view.you !== undefined) return { type: "join", table, resume: true };
	return { type: "join", table, name: name || myName(), watch: !view.queued };
}

/** The connection to one table or club: the current view, the server's time, and commands that arrive once. */
export class Session {
	/** @type {View | undefined} */
	view;
	table = ""; // or a club's code
	link = "";
	/** @type {Wire.Nudged | undefined} the answer to the last nudge */
	nudged;
	/** Which of the device's players it is for. */
	slot;
	#token;
	#joined = false;
	#over = false;
	/** @type {{command: Command & {step: number}, sent?: boolean, settle(): void} | undefined} its step makes it safe to send again */
	#move;
	/** @type {Asked[]} one for each ping that is out: the server answers in order, so a pong is a receipt */
	#unanswered = [];
	/** @type {ReturnType<typeof saving> | undefined} */
	#saving;
	#maySave;
	#unreadable = 0;
	#sweep = notificationSweeper();
	#entry;
	#on;
	/** @type {Socket} */
	#socket;

	/**
	 * @param {Entry} entry
	 * @param {{view(view: View, events: GameEvent[]): void, joined?(): void, over(why: string, detail: string): void}} on
	 */
	constructor(entry, on, slot = currentSlot()) {
		this.slot = slot;
		this.#entry = entry;
		this.#token = entry.token ?? asPlayer(slot, token);
		this.#maySave = !entry.token; // a shared screen is nobody
		this.#on = on;
		this.table = "table" in entry ? entry.table : "club" in entry ? entry.club : "";
		this.#socket = new Socket({
			url: () => socketUrl(this.table),
			open: () => asPlayer(slot, () => this.#join()),
			message: (message) => this.#receive(message),
			probe: () => this.#ask(undefined, true),
			lost: () => this.#lost(),
		});
		document.addEventListener("visibilitychange", this.#sayIfLooking);
	}

	#sayIfLooking = () => {
		const entry = this.#entry;
		const screen = entry.type === "join_club" ? entry.watch : "screen" in entry && entry.screen;
		if (this.#joined && !screen) this.#ask({ type: "looking", on: !document.hidden }, true);
		this.#sweep(this.view);
	};

	/** The server's time. */
	now() {
		return this.#socket.now();
	}

	/**
	 * @param {Command} command @param {boolean} [quiet] the player did not ask for it, and is not told of a failure
	 * @returns {Promise<boolean>} whether it is known to have been accepted
	 */
	async send(command, quiet = false) {
		if (!this.#joined && !quiet) toast(t(this.#over ? "ending.closed" : "net.notSent"));
		const repeated = this.#unanswered.filter(({ text }) => text).at(-1)?.text === JSON.stringify(command);
		return this.#joined && !repeated && this.#ask(command, quiet);
	}

	/** @param {Move} move @returns {Promise<void>} settled once the view shows what came of it */
	async move(move) {
		if (this.#move && this.#joined) return;
		this.#endMove();
		if (!this.#joined) toast(t("net.moveHeld"));
		await new Promise((settle) => {
			this.#move = { command: { ...move, step: this.view?.step ?? 0 }, settle: () => settle(undefined) };
			if (this.#joined) this.#sendMove();
		});
	}

	get moving() {
		return !!this.#move && this.#joined;
	}

	/** With no connection the seat cannot be given up, but the page need not stay. */
	leave() {
		if (this.#joined) this.send({ type: "leave" });
		else this.#end(this.#over ? "left" : "offline", "");
	}

	close() {
		document.removeEventListener("visibilitychange", this.#sayIfLooking);
		this.#socket.close();
		this.#joined = false;
		banner("");
	}

	/** The player is saved first, so that even a round that ends at once counts for them. */
	#join() {
		this.#saving = this.#maySave && needsSaving() ? saving() : undefined;
		this.#maySave = false; // it is tried once, as it must never keep anyone out
		if (this.#saving) this.#ask(this.#saving.command, true);
		const { view, table } = this;
		const hello = view ? entryAgain(view, table, this.#entry.name) : this.#entry;
		const slowLine = hello.type.endsWith("club") ? {} : { grace: true };
		const onDevice = hello.type === "find_table" ? {} : { device: deviceId() };
		const as_saved = savedParts().filter((part) => this.#entry.as_saved?.includes(part) ?? true);
		this.#socket.send({
			...hello,
			...slowLine,
			...onDevice,
			token: this.#token,
			face: myFace(),
			as_saved,
		});
	}

	/** @param {Command | undefined} command @param {boolean} quiet @returns {Promise<boolean>} */
	#ask(command, quiet) {
		if (command) this.#socket.send(command);
		this.#socket.send({ type: "ping", page: PAGE_VERSION });
		return new Promise((settle) => this.#unanswered.push({ text: JSON.stringify(command), quiet, settle }));
	}

	async #sendMove() {
		const move = this.#move;
		if (!move) return;
		move.sent = true;
		await this.#ask(move.command, false);
		if (this.#joined && this.#move === move) this.#endMove();
	}

	#endMove() {
		this.#move?.settle();
		this.#move = undefined;
	}

	#lost() {
		const moveText = JSON.stringify(this.#move?.command);
		if (this.#unanswered.some(({ quiet, text }) => !quiet && text !== moveText)) toast(t("net.maybeLost"));
		this.#joined = false;
		for (const { settle } of this.#unanswered.splice(0)) settle(false);
		banner(t(this.#socket.blocked ? "net.noSockets" : this.view ? "net.reconnecting" : "net.unreachable"));
	}

	/** @param {Wire.Message} message */
	#receive(message) {
		if (message.type === "welcome") this.#welcome(message);
		else if (message.type === "patch")
			this.#show(this.#socket.view, /** @type {GameEvent[]} */ (message.events ?? []));
		else if (message.type === "pong") this.#receipt(message);
		else if (message.type === "player") this.#saving?.done(message.profile);
		else if (message.type === "nudged") this.nudged = message;
		else if (message.type === "notice") showNotice(message);
		else if (message.type === "bye") this.#end(message.by_operator ? "operator" : message.why, "");
		else if (message.type === "error") this.#refused(message);
	}

	/** @param {Wire.Pong} pong */
	#receipt({ stale }) {
		const asked = this.#unanswered.shift();
		asked?.settle(!asked.refused);
		this.#saving = undefined;
		if (stale) noteUpgrade();
	}

	/** @param {Wire.Welcome & {club?: string}} welcome */
	#welcome({ token, club = "", table = club, view }) {
		this.#joined = true;
		if (token !== this.#token) asPlayer(this.slot, () => remember("token", token)); // ours was damaged
		this.#token = token;
		this.table = table;
		this.link = this.#socket.link;
		if (document.hidden) this.#sayIfLooking();
		banner("");
		if (this.#move?.command.step === view.step) this.#sendMove();
		else if (this.#move && !this.#move.sent) toast(t("net.movedOn"));
		this.#show(view, []);
		this.#on.joined?.();
	}

	/** @param {View} view @param {GameEvent[]} events */
	#show(view, events) {
		if (this.#move?.command.step !== view.step) this.#endMove();
		this.view = view;
		this.#on.view(view, events);
		this.#sweep(view);
	}

	/** @param {Wire.Error} error */
	#refused({ code: broadly, message, detail }) {
		// Whoever opens a link is told that their place has moved, and can still join as anyone can.
		const movedEarlier = detail === "moved" && !this.view;
		if (movedEarlier) dispatchEvent(new Event("placeMoved"));
		const code = (!movedEarlier && detail) || broadly;
		const [asked] = this.#unanswered;
		if (asked) asked.refused = true;
		const why = whyDead(code);
		if (why) reportDead(why, this.#token, !!this.view);
		const held = asPlayer(this.slot, heldToken);
		if (why === "replaced" && held && held !== this.#token) {
			this.#token = held; // this browser asked for the new one
			return this.#socket.drop();
		}
		if (code === "banned" || why) return this.#end(code, message);
		const passing = this.view
			? /^(too_|unreadable)/.test(code)
			: code === "unreadable" && this.#unreadable++ < TRIES_DURING_AN_UPGRADE;
		if (this.#joined || (asked && this.#saving && code !== "too_many_sockets")) {
			if (!asked?.quiet) toast(errorText(code, message));
		} else if (passing || code === "store_down" || code === "join_timeout") this.#socket.drop();
		else this.#end(code === "no_seat" && this.view ? "lost_seat" : code, message);
	}

	/** @param {string} why @param {string} detail */
	#end(why, detail) {
		this.close();
		this.#over = true;
		this.#on.over(why, detail);
	}
}
