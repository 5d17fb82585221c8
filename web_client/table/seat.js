import { h, refresh, set } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { avatar } from "./players.js";

/** One player's place at the table. @param {string} place */
export function seatPlate(place) {
	const el = h("div", { class: `seat ${place}`, role: "group" });
	return {
		el,
		/** @param {View} view @param {number} [seat] */
		show(view, seat) {
			const who = seat === undefined ? undefined : view.seats[seat];
			set(el, {
				hidden: !who,
				"data-seat": seat,
				"aria-label": who?.name,
				"aria-current": !!who && view.turn === seat,
			});
			if (!who) return;
			const marks = [
				who.bot && t("seat.bot"),
				who.away && t("seat.away"),
				who.stand_in && t("seat.standIn"),
				who.ready && t("seat.isReady"),
			];
			refresh(el, who, () => [
				avatar(who),
				h("bdi", "name", who.name),
				h(
					"span",
					{ class: "count", role: "img", "aria-label": t("cards", { count: who.cards }) },
					h("span", "fan", ...Array.from({ length: Math.min(who.cards, 5) }, () => h("i"))),
					`${who.cards}`,
				),
				h(
					"span",
					"score",
					t("seat.points", { count: who.score }),
					!!who.wins &&
						h(
							"span",
							{ class: "wins", role: "img", "aria-label": t("seat.wins", { count: who.wins }) },
							` ★${who.wins}`,
						),
				),
				h(
					"span",
					"marks",
					who.called && h("b", "one", t("seat.one")),
					...marks.map((m) => m && h("span", "mark", m)),
				),
			]);
		},
	};
}
