// The list of seats, with what this viewer may do about each.
import { iconButton } from "../lib/art.js";
import { ask } from "../lib/dialog.js";
import { button, h, refresh, select, set } from "../lib/dom.js";
import { t, textsOf } from "../lib/words.js";

/** @param {SeatView} who */
export function avatar(who) {
	const letters = Intl.Segmenter
		? [...new Intl.Segmenter().segment(who.name)].map((s) => s.segment)
		: [...who.name];
	return h(
		"span",
		{ class: `avatar${who.bot ? " bot" : ""}`, "aria-hidden": true },
		letters[0].toUpperCase(),
	);
}

/** @param {import("../net/session.js").Session} session @returns {Part} */
export function playerList(session) {
	const el = h("div", "stack");
	let level = "normal";

	/** @param {View} view @param {number} seat */
	function row(view, seat) {
		const who = view.seats[seat];
		const hosting = view.you === view.host;
		const between = view.phase === "lobby" || view.phase === "match_over";
		if (!who) {
			const choice = select(textsOf("level"), level, (value) => (level = value));
			set(choice, { "aria-label": t("players.levelFor", { seat: seat + 1 }) });
			const add = button(t("players.addBot"), () =>
				session.send({ type: "add_bot", seat, level: /** @type {Level} */ (choice.value) }),
			);
			return h(
				"li",
				"free",
				h("span", "who quiet", t("players.freeSeat")),
				...(hosting && between ? [choice, add] : []),
			);
		}
		const marks = [
			seat === view.you && t("seat.you"),
			seat === view.host && t("seat.host"),
			who.bot && t(`seat.${who.bot}`),
			who.away && t("seat.away"),
			who.wins && t("seat.wins", { count: who.wins }),
		];
		const { name } = who;
		const remove = () => session.send({ type: "remove", seat });
		const confirmed = who.bot ? remove : () => ask("remove", remove, { name });
		return h(
			"li",
			{},
			avatar(who),
			h("span", "who", h("bdi", {}, who.name), h("small", "quiet", marks.filter(Boolean).join(" · "))),
			who.away &&
				view.you !== undefined &&
				button(t("notice.wait"), () => session.send({ type: "wait", seat })),
			hosting &&
				seat !== view.you &&
				(between || !who.bot) &&
				iconButton("close", t("players.removeName", { name }), confirmed),
		);
	}

	return {
		el,
		update(view) {
			const { seats, you, host, phase, watchers, waiting } = view;
			const people = Object.entries(seats).map(([seat, s]) => [seat, s.name, s.bot, s.away, s.wins]);
			refresh(el, [people, you, host, phase, watchers, waiting], () => [
				h("ul", "players", ...[0, 1, 2, 3].map((seat) => row(view, seat))),
				!!watchers && h("p", "quiet", t("players.watchers", { count: watchers })),
				waiting && h("p", "quiet", t("players.waiting", { names: waiting })),
			]);
		},
	};
}
