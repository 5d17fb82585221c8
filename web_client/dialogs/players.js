// Everyone at the table, with what this viewer may do about each.

import { iconButton } from "../lib/art.js";
import { ask, liveDialog } from "../lib/dialog.js";
import { button, h, select, set, toggle, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { may } from "../lib/may.js";
import { keyed } from "../lib/patch.js";
import { t, textsOf } from "../lib/words.js";
import { splitButton, whenNext } from "../table/crowd.js";
import { conductButton } from "./conduct.js";
import { chooseParty } from "./family.js";
import { showInvitation } from "./invite.js";
import { showMoreTime } from "./more-time.js";

/**
 * @param {string} key @param {{name: string, face?: number, bot?: string, program?: boolean}} who
 * @param {unknown[]} marks @param {import("../lib/dom.js").Child[]} actions @param {import("../lib/dom.js").Child} [below]
 */
export const personRow = (key, who, marks, actions, below) =>
	h(
		"li",
		{ key },
		portrait(who),
		h(
			"span",
			"who",
			typed(who.name),
			h("small", "quiet", [who.program && t("seat.bot"), ...marks].filter(Boolean).join(" · ")),
		),
		h("span", "row-actions", ...actions),
		below,
	);

/** A person's row, and the buttons in it, stay the same when they go from the queue to a seat. @param {Session} session */
export function showPlayers(session) {
	/** @param {string} name @param {string} [who] @param {number} [seat] a bot's */
	function remover(name, who, seat) {
		const remove = () => session.send({ type: "remove", who, seat });
		function confirm() {
			const { phase, result, seats = {} } = session.view ?? {};
			const playing =
				phase !== "lobby" && !result?.final && Object.values(seats).some(({ id }) => id === who);
			ask(playing ? "removePlaying" : "remove", remove, { name });
		}
		return keyed("remove", iconButton("close", t("players.removeName", { name }), who ? confirm : remove));
	}

	/** @param {SeatView} who @param {number} seat */
	function levelChoice({ name, bot = "normal" }, seat) {
		const choice = select(textsOf("level"), bot, (level) => {
			session.send({ type: "remove", seat });
			return session.send({ type: "add_bot", seat, level: /** @type {Level} */ (level) });
		});
		return set(choice, { "aria-label": t("players.levelOf", { name }) });
	}

	/** @param {View} view @param {string} id @param {SeatView | Wire.GuestView} who */
	const timeButton = (view, id, who) =>
		may(view, "give_time") &&
		!!view.rules.turn_seconds &&
		keyed(
			"time",
			iconButton("clock", t("time.for", { name: who.name }), () => showMoreTime(session, id, who.name)),
		);

	/** @param {View} view @param {SeatView} who @param {number} seat */
	function seatRow(view, who, seat) {
		const { you, host } = view;
		const arranging = may(view, "remove") && may(view, "set_rules"); // bots change when rules can
		return personRow(
			who.id ?? `bot ${seat}`,
			who,
			[
				seat === you && t("seat.you"),
				seat === host && t("seat.host"),
				who.bot && t(`seat.${who.bot}`),
				who.away && t("seat.away"),
				who.wins && t("seat.wins", { count: who.wins }),
				who.time && t(`turnTime.${who.time}`),
				who.sits_out_next && t("crowd.sitsOut"),
			],
			[
				who.away && you !== undefined && button(t("notice.wait"), () => session.send({ type: "wait", seat })),
				who.away &&
					may(view, "ask_seat") &&
					button(t("notice.mySeat"), () => session.send({ type: "ask_seat", seat })),
				who.id && timeButton(view, who.id, who),
				who.id && seat !== you && conductButton(session, who.id, who.name),
				who.bot && arranging && levelChoice(who, seat),
				who.bot
					? arranging && remover(who.name, undefined, seat)
					: may(view, "remove") && seat !== you && who.id !== view.rightful_host && remover(who.name, who.id),
			],
		);
	}

	/** @param {View} view @param {string} id @param {Wire.GuestView} who */
	const guestRow = (view, id, who) =>
		personRow(
			id,
			who,
			[
				id === view.me && t("seat.you"),
				whenNext(who) || t(who.queued ? "players.waiting" : "players.watching"),
				who.time && t(`turnTime.${who.time}`),
				who.away && t("seat.away"),
			],
			[
				who.queued && timeButton(view, id, who),
				id !== view.me && conductButton(session, id, who.name),
				may(view, "remove") && id !== view.rightful_host && remover(who.name, id),
			],
		);

	/** @param {View} view */
	function everyone(view) {
		const { seats, guests = {}, locked = false, take_turns = false } = view;
		return h(
			"div",
			"stack",
			h(
				"ul",
				"players",
				...Object.entries(seats).map(([seat, who]) => seatRow(view, who, +seat)),
				...Object.entries(guests).map(([id, who]) => guestRow(view, id, who)),
			),
			may(view, "take_turns") &&
				(take_turns || may(view, "split")) &&
				toggle(t("crowd.takeTurns"), take_turns, (on) => session.send({ type: "take_turns", on })),
			may(view, "split") && splitButton(session),
			may(view, "lock")
				? toggle(t("players.lock"), locked, (on) => session.send({ type: "lock", locked: on }))
				: locked && h("p", "quiet", t("players.locked")),
			may(view, "invite") && button(t("invite.title"), () => showInvitation(session), "main"),
			may(view, "invite") && button(t("family.add"), () => chooseParty(session), "bare"),
		);
	}

	liveDialog(t("players.title"), () => [session.view && everyone(session.view)]);
}
