// What lies over a hand until its player has the device, and the faces of the others who share it.
import { icon } from "../lib/art.js";
import { h, patch, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { t } from "../lib/words.js";

/** @param {TableContext} context @returns {Part} */
export function cover({ session, passing }) {
	const el = h("div", { class: "cover", hidden: true });

	/** @param {SeatView} who @param {number} seat */
	const another = (who, seat) =>
		h(
			"button",
			{
				key: seat,
				type: "button",
				"aria-label": t("cover.other", { name: who.name }),
				onclick: () => passing.askFor(seat),
			},
			portrait(who),
		);

	return {
		el,
		update({ covered, seats, you = -1 }) {
			el.hidden = !covered || !seats[you];
			if (el.hidden) return;
			const { name } = seats[you];
			const others = session.sessions.flatMap(({ view }) =>
				view?.you !== you && seats[view?.you ?? -1] ? (view?.you ?? []) : [],
			);
			patch(
				el,
				h(
					"button",
					{
						key: "own",
						type: "button",
						class: "uncover",
						autofocus: true,
						"aria-label": t("cover.show", { name }),
						onclick: passing.uncover,
					},
					portrait(seats[you]),
					h("span", {}, typed(name, "name"), h("small", {}, icon("eye"), t("cover.tap"))),
				),
				others.length > 0 && h("div", "others", ...others.map((seat) => another(seats[seat], seat))),
			);
		},
	};
}
