// The club's members, with what this viewer may do about each, and those who were removed.
import { conductButton } from "../dialogs/conduct.js";
import { personRow } from "../dialogs/players.js";
import { iconButton } from "../lib/art.js";
import { ask, liveDialog, redrawDialogs } from "../lib/dialog.js";
import { button, h, select, set } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { t, textsOf } from "../lib/words.js";

/** @param {Session} session @param {() => ClubView} now the club as it is now */
export function showMembers(session, now) {
	let opened = ""; // the member whose choices are showing

	/** @param {ClubView} club @param {string} who @param {string} name @param {string} role */
	function roleChoice(club, who, name, role) {
		const { host, ...lesser } = textsOf("role");
		const choice = select(may(club, "hand_over") ? { host, ...lesser } : lesser, role, async (chosen) => {
			const give = () => session.send({ type: "set_role", who, role: /** @type {"host"} */ (chosen) });
			if (chosen === "host") ask("handOver", give, { name });
			else await give();
		});
		return set(choice, { "aria-label": t("club.roleOf", { name }) });
	}

	/** @param {string} who @param {Wire.MemberView} member */
	function timeChoice(who, { name, time = "usual" }) {
		const choice = select(textsOf("turnTime"), time, (chosen) =>
			session.send({ type: "give_time", who, time: /** @type {typeof time} */ (chosen) }),
		);
		return set(choice, { "aria-label": t("time.for", { name }) });
	}

	/** @param {ClubView} club @param {string} who @param {Wire.MemberView} member */
	function memberRow(club, who, member) {
		const { name, time = "usual" } = member;
		const role = who === club.host ? "host" : member.cohost ? "cohost" : "member";
		const open = who === opened;
		const isProtected = club.protected?.includes(who);
		const choices = [
			may(club, "set_role") &&
				who !== club.host &&
				!(isProtected && member.cohost) &&
				roleChoice(club, who, name, role),
			may(club, "give_time") && timeChoice(who, member),
			may(club, "remove") &&
				who !== club.host &&
				who !== club.you &&
				!isProtected &&
				button(t("ask.removeMember.yes"), () =>
					ask("removeMember", () => session.send({ type: "remove", who }), { name }),
				),
		].filter(Boolean);
		function openOrClose() {
			opened = open ? "" : who;
			redrawDialogs();
		}
		return personRow(
			who,
			member,
			[
				who === club.you && t("seat.you"),
				role !== "member" && t(`role.${role}`),
				time !== "usual" && t(`turnTime.${time}`),
				!member.here && t("seat.away"),
			],
			[
				who !== club.you && conductButton(session, who, name),
				choices.length > 0 &&
					set(iconButton("menu", t("club.choicesFor", { name }), openOrClose), {
						"aria-expanded": open,
					}),
			],
			open && choices.length > 0 && h("div", "member-choices", ...choices),
		);
	}

	/** @param {[string, string]} removed */
	const removedRow = ([who, name]) =>
		personRow(who, { name }, [], [button(t("club.readmit"), () => session.send({ type: "readmit", who }))]);

	/** @param {ClubView} club */
	function everyone(club) {
		const removed = may(club, "readmit") ? Object.entries(club.removed ?? {}) : [];
		return h(
			"div",
			"stack members",
			h("ul", "players", ...Object.entries(club.members).map(([id, member]) => memberRow(club, id, member))),
			...(removed.length
				? [
						h("h3", {}, t("club.removed")),
						h("p", "quiet", t("club.readmitText")),
						h("ul", "players", ...removed.map(removedRow)),
					]
				: []),
		);
	}

	liveDialog(t("club.members"), () => [everyone(now())]);
}
