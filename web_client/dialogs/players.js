// Everyone at the table, with what this viewer may do about each.
import { iconButton } from "../lib/art.js";
import { ask, dialog } from "../lib/dialog.js";
import { button, h, refresh, select, set, toggle, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { switchPlayer } from "../lib/player.js";
import { t, textsOf } from "../lib/words.js";
import { conductButton } from "./conduct.js";
import { showInvitation } from "./invite.js";

/** @param {{name: string, face?: number, bot?: string}} who @param {unknown[]} marks @param {import("../lib/dom.js").Child[]} actions */
export const personRow = (who, marks, ...actions) =>
	h(
		"li",
		{},
		portrait(who),
		h("span", "who", typed(who.name), h("small", "quiet", marks.filter(Boolean).join(" · "))),
		...actions,
	);

/** @param {Session} session */
export function playerList(session) {
	const el = h("div", "stack");

	/** @param {string} name @param {string} [who] @param {number} [seat] a bot's */
	function remover(name, who, seat) {
		const remove = () => session.send({ type: "remove", who, seat });
		return iconButton(
			"close",
			t("players.removeName", { name }),
			who ? () => ask("remove", remove, { name }) : remove,
		);
	}

	/** @param {SeatView} who @param {number} seat */
	function levelChoice({ name, bot = "normal" }, seat) {
		const choice = select(textsOf("level"), bot, (level) => {
			session.send({ type: "remove", seat });
			session.send({ type: "add_bot", seat, level: /** @type {Level} */ (level) });
		});
		return set(choice, { "aria-label": t("players.levelOf", { name }) });
	}

	/** @param {View} view @param {SeatView} who @param {number} seat */
	function seatRow({ you, host, phase, of_club }, who, seat) {
		const arranging = you === host && (phase === "lobby" || phase === "match_over");
		return personRow(
			who,
			[
				seat === you && t("seat.you"),
				seat === host && t("seat.host"),
				who.bot && t(`seat.${who.bot}`),
				who.away && t("seat.away"),
				who.wins && t("seat.wins", { count: who.wins }),
			],
			who.away && you !== undefined && button(t("notice.wait"), () => session.send({ type: "wait", seat })),
			who.away &&
				you === undefined &&
				!of_club &&
				button(t("notice.mySeat"), () => session.send({ type: "ask_seat", seat })),
			who.id && seat !== you && conductButton(session, who.id, who.name),
			who.bot && arranging && levelChoice(who, seat),
			who.bot
				? arranging && remover(who.name, undefined, seat)
				: you === host && seat !== you && (!of_club || phase === "lobby") && remover(who.name, who.id),
		);
	}

	/** @param {View} view @param {string} id @param {Wire.GuestView} who */
	const guestRow = ({ you, host, me }, id, who) =>
		personRow(
			who,
			[
				id === me && t("seat.you"),
				t(who.queued ? "players.waiting" : "players.watching"),
				who.away && t("seat.away"),
			],
			id !== me && conductButton(session, id, who.name),
			you === host && remover(who.name, id),
		);

	return {
		el,
		open: () => dialog(t("players.title"), el),
		/** @param {View} view */
		update(view) {
			const { seats, you, host, phase, guests = {}, locked = false } = view;
			const people = Object.entries(seats).map(([seat, s]) => [
				seat,
				s.name,
				s.face,
				s.id,
				s.bot,
				s.away,
				s.wins,
			]);
			refresh(el, [people, you, host, phase, guests, locked], () => [
				h(
					"ul",
					"players",
					...Object.entries(seats).map(([seat, who]) => seatRow(view, who, +seat)),
					...Object.entries(guests).map(([id, who]) => guestRow(view, id, who)),
				),
				you === host && !view.of_club
					? toggle(t("players.lock"), locked, (on) => session.send({ type: "lock", locked: on }))
					: locked && h("p", "quiet", t("players.locked")),
				!view.of_club && !view.open && button(t("invite.title"), () => showInvitation(session), "main"),
				you !== undefined && button(t("door.notMe", { name: seats[you].name }), switchPlayer, "bare"),
			]);
		},
	};
}
