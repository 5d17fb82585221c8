// A tournament in the room: beginning one, and the clock of one that runs by itself.
import { closeDialogs, dialog } from "../lib/dialog.js";
import { button, field, h, select, write } from "../lib/dom.js";
import { duration, number, t } from "../lib/words.js";

const MOST_SEATINGS = 10;
const USUAL_MINUTES = "30";
const UNTIMED_SEATINGS = 3;

/** @param {Session} session @param {() => ClubView} club as it is now */
export function openTournament(session, club) {
	const suggested = () => club().suggested_seatings ?? {};
	const lengths = Object.keys(suggested()).map((minutes) => [minutes, duration(+minutes, "minute")]);
	const matches = Object.values(club().tables).some(({ round }) => round);
	const counts = Array.from({ length: MOST_SEATINGS }, (_, n) => [n + 1, number(n + 1)]);
	const length = select(
		{ ...Object.fromEntries(lengths), none: t("tournament.untimed") },
		lengths.length ? USUAL_MINUTES : "none",
		suggest,
	);
	const count = select(Object.fromEntries(counts), "", explain);
	const plan = h("p", { class: "quiet", "aria-live": "polite" });

	function suggest() {
		count.value = `${suggested()[length.value] ?? UNTIMED_SEATINGS}`;
		explain();
	}

	function explain() {
		const each = Math.max(1, Math.round(+length.value / (+count.value + 1)));
		write(
			plan,
			each ? t("tournament.runsItself", { time: duration(each, "minute") }) : t("tournament.byHand"),
		);
	}

	async function begin() {
		const seconds = +length.value * 60 || undefined;
		if (await session.send({ type: "set_tournament", seatings: +count.value, seconds })) closeDialogs();
	}

	suggest();
	dialog(
		t("tournament.title"),
		h("p", {}, t("tournament.about")),
		!lengths.length && matches && h("p", "quiet", t("error.still_playing")),
		field(t("tournament.length"), length, "setting"),
		field(t("tournament.seatings"), count, "setting"),
		plan,
		button(t("tournament.begin"), begin, "main"),
	);
}

/** @param {number} ms */
function minutesAndSeconds(ms) {
	const seconds = Math.max(0, Math.ceil(ms / 1000));
	return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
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
			const until = (/** @type {number} */ at) => minutesAndSeconds(at - session.now());
			const { ends_at, next_at, seated, seatings } = tournament;
			const matchesEnd = Math.max(0, ...Object.values(tables).map((table) => table.ends_at ?? 0));
			const coming = seated < seatings ? "tournament.nextIn" : "tournament.finalIn";
			write(left, until(ends_at));
			if (next_at) write(next, t(coming, { time: until(next_at) }));
			else write(next, matchesEnd ? t("tournament.matchesEnd", { time: until(matchesEnd) }) : "");
		},
	};
}
