// The club's members, with what this viewer may do about each, and those who were removed.
import { conductButton } from "../dialogs/conduct.js";
import { personRow } from "../dialogs/players.js";
import { iconButton } from "../lib/art.js";
import { ask } from "../lib/dialog.js";
import { button, h, refresh, select, set } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { t, textsOf } from "../lib/words.js";

/** @param {Session} session @returns {ClubPart} */
export function memberList(session) {
	const el = h("div", "stack members");

	/** @param {ClubView} club @param {string} who @param {string} name @param {string} role */
	function roleChoice(club, who, name, role) {
		const { host, ...lesser } = textsOf("role");
		const choice = select(may(club, "hand_over") ? { host, ...lesser } : lesser, role, (chosen) => {
			const give = () => session.send({ type: "set_role", who, role: /** @type {"host"} */ (chosen) });
			choice.value = role;
			if (chosen === "host") ask("handOver", give, { name });
			else give();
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
		const editable = may(club, "set_role") && who !== club.host;
		const timed = may(club, "give_time");
		return personRow(
			member,
			[
				who === club.you && t("seat.you"),
				!editable && role !== "member" && t(`role.${role}`),
				!timed && time !== "usual" && t(`turnTime.${time}`),
				!member.here && t("seat.away"),
			],
			who !== club.you && conductButton(session, who, name),
			may(club, "remove") &&
				who !== club.host &&
				who !== club.you &&
				iconButton("close", t("players.removeName", { name }), () =>
					ask("removeMember", () => session.send({ type: "remove", who }), { name }),
				),
			(editable || timed) &&
				h(
					"div",
					"member-choices",
					editable && roleChoice(club, who, name, role),
					timed && timeChoice(who, member),
				),
		);
	}

	/** @param {[string, string]} removed */
	const removedRow = ([who, name]) =>
		personRow(
			{ name },
			[],
			button(t("club.readmit"), () => session.send({ type: "readmit", who })),
		);

	return {
		el,
		update(club) {
			const members = Object.entries(club.members);
			const removed = may(club, "readmit") ? Object.entries(club.removed ?? {}) : [];
			const roll = members.map(([id, { name, face, here, cohost, time }]) => [
				id,
				name,
				face,
				here,
				cohost,
				time,
			]);
			refresh(el, [roll, removed, club.host, club.may], () => [
				h("ul", "players", ...members.map(([id, member]) => memberRow(club, id, member))),
				...(removed.length
					? [
							h("h3", {}, t("club.removed")),
							h("p", "quiet", t("club.readmitText")),
							h("ul", "players", ...removed.map(removedRow)),
						]
					: []),
			]);
		},
	};
}
