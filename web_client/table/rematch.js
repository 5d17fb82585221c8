// Who wants one more match. It starts when they all do.
import { icon } from "../lib/art.js";
import { h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { t } from "../lib/words.js";

/** @param {View | undefined} view */
export const iWantOneMore = (view) => !!view?.seats[view.you ?? -1]?.one_more;

/** A second tap takes it back. @param {Session} session */
export const askForOneMore = (session) => session.send({ type: "one_more", on: !iWantOneMore(session.view) });

/** @param {View} view */
export const wantOneMore = ({ seats }) => Object.values(seats).filter((who) => who.one_more);

/** @param {View} view */
export function whoWantsOneMore(view) {
	const names = wantOneMore(view).map((who) => who.name);
	const people = Object.values(view.seats).filter(
		(who) => who.one_more || !(who.bot || who.program || who.sits_out_next),
	);
	const face = (/** @type {SeatView} */ who) =>
		h(
			"span",
			{ key: who.id, class: who.one_more ? "wants" : "" },
			portrait(who),
			who.one_more && icon("yes"),
		);
	return (
		names.length > 0 &&
		h(
			"div",
			{ key: "one more", class: "one-more" },
			h("span", "faces", ...people.map(face)),
			h("p", {}, t("again.wanted", { names, count: names.length })),
		)
	);
}
