// A tournament in the room: beginning one, and the clock of one that runs by itself.
import { closeDialogs, liveDialog, redrawDialogs } from "../lib/dialog.js";
import { button, field, h, select, write } from "../lib/dom.js";
import { clockTime, duration, number, t } from "../lib/words.js";

const MOST_SEATINGS = 10;
const USUAL_MINUTES = "30";
const UNTIMED_SEATINGS = 3;

/** @param {Session} session @param {() => ClubView} club as it is now */
export function openTournament(session, club) {
	let wantedMinutes = USUAL_MINUTES;
	let wantedSeatings = 0; // until one is chosen, the server's suggestion stands

	/** @param {string} minutes @param {number} seatings */
	function choose(minutes, seatings) {
		[wantedMinutes, wantedSeatings] = [minutes, seatings];
		redrawDialogs();
	}

	liveDialog(t("tournament.title"), () => {
		const { suggested_seatings: suggested = {}, match_minutes, tables } = club();
		const lengths = Object.keys(suggested).map((minutes) => [minutes, duration(+minutes, "minute")]);
		const counts = Array.from({ length: MOST_SEATINGS }, (_, n) => [n + 1, number(n + 1)]);
		const minutes = wantedMinutes in suggested ? wantedMinutes : "none";
		const seatings = wantedSeatings || (suggested[minutes] ?? UNTIMED_SEATINGS);
		const each = match_minutes?.[minutes]?.[seatings - 1];
		async function begin() {
			const seconds = +minutes * 60 || undefined;
			if (await session.send({ type: "set_tournament", seatings, seconds })) closeDialogs();
		}
		return [
			h("p", {}, t("tournament.about")),
			!lengths.length &&
				Object.values(tables).some(({ round }) => round) &&
				h("p", "quiet", t("error.still_playing")),
			field(
				t("tournament.length"),
				select({ ...Object.fromEntries(lengths), none: t("tournament.untimed") }, minutes, (value) =>
					choose(value, 0),
				),
				"setting",
			),
			field(
				t("tournament.seatings"),
				select(Object.fromEntries(counts), `${seatings}`, (value) => choose(minutes, +value)),
				"setting",
			),
			h(
				"p",
				{ class: "quiet", "aria-live": "polite" },
				each ? t("tournament.runsItself", { time: duration(each, "minute") }) : t("tournament.byHand"),
			),
			button(t("tournament.begin"), begin, "main"),
		];
	});
}

/** @param {Session} session */
export function tournamentClock(session) {
	const [left, next] = [h("b"), h("p")];
	const el = h(
		"section",
		{ class: "panel tournament-clock", role: "timer" },
		h("small", "quiet", t("tournament.timeLeft")),
		left,
		next,
	);
	return {
		el,
		/** @param {ClubView} club */
		show({ tournament, tables }) {
			el.hidden = !tournament?.ends_at;
			if (!tournament?.ends_at) return;
			const until = (/** @type {number} */ at) => clockTime(at - session.now());
			const { ends_at, next_at, seated, seatings } = tournament;
			const matchesEnd = Math.max(0, ...Object.values(tables).map((table) => table.ends_at ?? 0));
			const coming = seated < seatings ? "tournament.nextIn" : "tournament.finalIn";
			write(left, until(ends_at));
			if (next_at) write(next, t(coming, { time: until(next_at) }));
			else write(next, matchesEnd ? t("tournament.matchesEnd", { time: until(matchesEnd) }) : "");
		},
	};
}
