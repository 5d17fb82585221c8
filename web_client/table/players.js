// The list of seats, with what this viewer may do about each.
import { iconButton } from "../lib/art.js";
import { ask } from "../lib/dialog.js";
import { button, h, refresh, select, set } from "../lib/dom.js";
import { isolated, levels, removeQuestion, say, words } from "../lib/words.js";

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
			const choice = select(levels, level, (value) => (level = value));
			set(choice, { "aria-label": say.levelFor(seat + 1) });
			const add = button(words.addBot, () => session.send({ type: "add_bot", seat, level: choice.value }));
			return h(
				"li",
				"free",
				h("span", "who quiet", words.freeSeat),
				...(hosting && between ? [choice, add] : []),
			);
		}
		const marks = [
			seat === view.you && words.you,
			seat === view.host && words.host,
			who.bot && say.botLevel(levels[who.bot]),
			who.away && words.away,
			who.wins && say.wins(who.wins),
		];
		const name = isolated(who.name);
		const remove = () => session.send({ type: "remove", seat });
		const confirmed = who.bot ? remove : () => ask(removeQuestion(name), remove);
		return h(
			"li",
			{},
			avatar(who),
			h("span", "who", h("bdi", {}, who.name), h("small", "quiet", marks.filter(Boolean).join(" · "))),
			who.away && view.you !== undefined && button(words.wait, () => session.send({ type: "wait", seat })),
			hosting &&
				seat !== view.you &&
				(between || !who.bot) &&
				iconButton("close", say.removeName(name), confirmed),
		);
	}

	return {
		el,
		update(view) {
			const { seats, you, host, phase, watchers, waiting } = view;
			const people = Object.entries(seats).map(([seat, s]) => [seat, s.name, s.bot, s.away, s.wins]);
			refresh(el, [people, you, host, phase, watchers, waiting], () => [
				h("ul", "players", ...[0, 1, 2, 3].map((seat) => row(view, seat))),
				!!watchers && h("p", "quiet", say.watchers(watchers, waiting?.map(isolated).join(", "))),
			]);
		},
	};
}
