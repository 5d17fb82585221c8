// People who are away: their countdown, and the host's choice to start without them.
import { button, h } from "../lib/dom.js";
import { clockTime, t } from "../lib/words.js";

const WARN_MS = 120000;

/** The countdown of someone whom the table is about to give up on. @param {{name: string, leaves_at?: number}} who @param {number} now */
export const leavesSoon = ({ name, leaves_at }, now) =>
	leaves_at && leaves_at - now < WARN_MS
		? t("notice.leavesIn", { name, time: clockTime(leaves_at - now) })
		: "";

/** @param {View} view @param {number} now */
export const anyoneLeaving = ({ seats, guests = {} }, now) =>
	[...Object.values(seats), ...Object.values(guests)].map((who) => leavesSoon(who, now)).find(Boolean);

/** The names of those who are away, and whom this viewer's Start would deal in. @param {View} view */
export const absentAtStart = ({ absent = [], seats, guests = {} }) =>
	absent.map((id) => (guests[id] ?? Object.values(seats).find((who) => who.id === id)).name);

/** @param {string[]} names @param {() => unknown} startWithout */
export const withoutThem = (names, startWithout) =>
	names.length > 0 &&
	h(
		"div",
		{ key: "absent", class: "absent" },
		h("p", "quiet", t("absent.dealtIn", { names })),
		button(t("absent.startWithout", { names }), startWithout, "bare"),
	);
