// Who is on whose side. Each team has a sign, so that colour is never needed to tell them apart.

import { icon, iconButton } from "../lib/art.js";
import { field, h, patch, select } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { t } from "../lib/words.js";

const SIGNS = /** @type {const} */ (["sun", "moon"]);

/** The viewer, or their partner. @param {View} view @param {number} seat */
export const onMySide = ({ seats, you }, seat) =>
	seat === you ||
	(you !== undefined && seats[you].team !== undefined && seats[you].team === seats[seat]?.team);

/** @param {SeatView} who */
export const teamSign = ({ team }) =>
	team !== undefined &&
	h(
		"span",
		{ class: `team ${SIGNS[team]}`, role: "img", "aria-label": t(`team.${SIGNS[team]}`) },
		icon(SIGNS[team]),
	);

/** @param {View} view @param {number} seat */
export function scoreText(view, seat) {
	const { team, score: count } = view.seats[seat];
	if (team === undefined || view.you === undefined) return t("seat.points", { count });
	return t(onMySide(view, seat) ? "team.us" : "team.them", { count });
}

/** For the host, in the lobby. @param {Session} session @returns {Part} */
export function teamPicker(session) {
	const el = h("div", "row centred partners");
	return {
		el,
		update(view) {
			const { seats, you = -1, rules } = view;
			el.hidden = !rules.teams || !may(view, "arrange");
			if (el.hidden) return;
			const across = (you + 2) % 4;
			const others = [0, 1, 2, 3].filter((seat) => seat !== you && (seats[seat] || seat === across));
			const names = Object.fromEntries(
				others.map((seat) => [seat, seats[seat]?.name ?? t("players.freeSeat")]),
			);
			const free = [0, 1, 2, 3].find((seat) => !seats[seat]);
			if (seats[across] && free !== undefined) names[free] = t("players.freeSeat");
			patch(
				el,
				field(
					t("team.partner"),
					select(names, `${across}`, (seat) => session.send({ type: "arrange", swap: [across, +seat] })),
					"row",
				),
				iconButton("swap", t("team.shuffle"), () => session.send({ type: "arrange" })),
			);
		},
	};
}
