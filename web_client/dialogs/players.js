// Everyone at the table, with what this viewer may do about each.

import { iconButton } from "../lib/art.js";
import { ask, dialog } from "../lib/dialog.js";
import { button, h, refresh, select, set, toggle, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { may } from "../lib/may.js";
import { switchPlayer } from "../lib/player.js";
import { t, textsOf } from "../lib/words.js";
import { splitButton, whenNext } from "../table/crowd.js";
import { conductButton } from "./conduct.js";
import { openMoreTime } from "./index.js";
import { showInvitation } from "./invite.js";

/** @param {{name: string, face?: number, bot?: string, program?: boolean}} who @param {unknown[]} marks @param {import("../lib/dom.js").Child[]} actions */
export const personRow = (who, marks, ...actions) =>
	h(
		"li",
		{},
		portrait(who),
		h(
			"span",
			"who",
			typed(who.name),
			h("small", "quiet", [who.program && t("seat.bot"), ...marks].filter(Boolean).join(" · ")),
		),
		...actions,
	);

/** @param {Session} session */
export function playerList(session) {
	const el = h("div", "stack");

	/** @param {string} name @param {string} [who] @param {number} [seat] a bot's */
	function remover(name, who, seat) {
		const remove = () => session.send({ type: "remove", who, seat });
		function confirm() {
			const { phase, result, seats = {} } = session.view ?? {};
			const playing =
				phase !== "lobby" && !result?.final && Object.values(seats).some(({ id }) => id === who);
			ask(playing ? "removePlaying" : "remove", remove, { name });
		}
		return iconButton("close", t("players.removeName", { name }), who ? confirm : remove);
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
		iconButton("clock", t("time.for", { name: who.name }), () => openMoreTime(session, id, who));

	/** @param {View} view @param {SeatView} who @param {number} seat */
	function seatRow(view, who, seat) {
		const { you, host } = view;
		const arranging = may(view, "remove") && may(view, "set_rules"); // bots change when rules can
		return personRow(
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
		);
	}

	/** @param {View} view @param {string} id @param {Wire.GuestView} who */
	const guestRow = (view, id, who) =>
		personRow(
			who,
			[
				id === view.me && t("seat.you"),
				whenNext(who) || t(who.queued ? "players.waiting" : "players.watching"),
				who.time && t(`turnTime.${who.time}`),
				who.away && t("seat.away"),
			],
			who.queued && timeButton(view, id, who),
			id !== view.me && conductButton(session, id, who.name),
			may(view, "remove") && id !== view.rightful_host && remover(who.name, id),
		);

	return {
		open: () => dialog(t("players.title"), el),
		/** @param {View} view */
		update(view) {
			const { seats, you, host, guests = {}, locked = false, take_turns = false } = view;
			const people = Object.entries(seats).map(([seat, s]) => [
				seat,
				s.name,
				s.face,
				s.id,
				s.bot,
				s.program,
				s.away,
				s.wins,
				s.time,
				s.sits_out_next,
			]);
			refresh(
				el,
				[
					people,
					you,
					host,
					view.rightful_host,
					view.may,
					guests,
					locked,
					take_turns,
					view.rules.turn_seconds,
				],
				() => [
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
					you !== undefined && button(t("entry.notMe", { name: seats[you].name }), switchPlayer, "bare"),
				],
			);
		},
	};
}
