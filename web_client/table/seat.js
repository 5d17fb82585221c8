import { h, refresh, set } from "../lib/dom.js";
import { avatar } from "./players.js";
import { say, words } from "../lib/words.js";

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
				who.bot && words.bot,
				who.away && words.away,
				who.stand_in && words.standIn,
				who.ready && words.isReady,
			];
			refresh(el, who, () => [
				avatar(who),
				h("bdi", "name", who.name),
				h(
					"span",
					{ class: "count", role: "img", "aria-label": say.cards(who.cards) },
					h("span", "fan", ...Array.from({ length: Math.min(who.cards, 5) }, () => h("i"))),
					`${who.cards}`,
				),
				h(
					"span",
					"score",
					say.points(who.score),
					!!who.wins &&
						h("span", { class: "wins", role: "img", "aria-label": say.wins(who.wins) }, ` ★${who.wins}`),
				),
				h(
					"span",
					"marks",
					who.called && h("b", "one", words.one),
					...marks.map((m) => m && h("span", "mark", m)),
				),
			]);
		},
	};
}
