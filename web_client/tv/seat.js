// One player at a table on the television: a face, with a fan of cards behind it.
import { cardArt } from "../lib/art.js";
import { fittedName, h, set } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { number, t } from "../lib/words.js";
import { wonOverall } from "../table/tally.js";
import { teamSign } from "../table/teams.js";

const FANNED = 10; // more cards than this look no different

/** @param {number} cards */
function fan(cards) {
	const length = Math.min(cards, FANNED);
	const apart = Math.min(17, 110 / length);
	const backs = Array.from({ length }, (_, at) => {
		const back = h("i", { key: at }, cardArt());
		back.style.transform = `rotate(${(at - (length - 1) / 2) * apart}deg)`;
		return back;
	});
	return h("span", "fan", ...backs);
}

/** The one thing about this player that the room most needs to know. @param {View} view @param {number} seat */
function mark({ seats, phase, next, turn }, seat) {
	const { called, cards, stand_in, away } = seats[seat];
	const playing = phase === "playing";
	if (playing && called && cards === 1) return h("span", "mark one", t("seat.one"));
	if (stand_in || away) return h("span", "mark", t(stand_in ? "seat.standIn" : "seat.away"));
	const isNext = playing && seat === next && seat !== turn && Object.keys(seats).length > 2;
	return isNext && h("span", "mark next", t("seat.next"));
}

/**
 * @param {View} view @param {number} seat
 * @param {{seconds: string, fanned: boolean, reaction?: string}} more `seconds` are those left for this turn
 */
export function seatAt(view, seat, { seconds, fanned, reaction }) {
	const { seats, phase, turn, result } = view;
	const who = seats[seat];
	const playing = phase === "playing";
	const toPlay = playing && seat === turn;
	const glad = phase === "round_over" && result && wonOverall(result, seat);
	return h(
		"li",
		{ key: seat, "aria-current": toPlay, "data-mood": glad && "glad", class: who.away && "away" },
		h(
			"span",
			"figure",
			playing && fanned && fan(who.cards),
			portrait(who),
			teamSign(who),
			playing &&
				h(
					"b",
					{ class: "count", role: "img", "aria-label": t("cards", { count: who.cards }) },
					number(who.cards),
				),
			toPlay && seconds && h("span", { class: "seconds", role: "timer" }, seconds),
			reaction && h("span", { key: reaction, class: "bubble", "aria-hidden": true }, reaction),
		),
		set(fittedName(who.name), { "data-long": who.name.length > 9 }),
		h(
			"small",
			{ dir: document.dir },
			(who.bot || who.program) && h("span", "kind", t("seat.bot")),
			phase !== "lobby" && h("span", "score", t("seat.points", { count: who.score })),
			mark(view, seat),
		),
	);
}
