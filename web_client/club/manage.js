// The club's menu: its rules, its members, and what a host can do.
import { conductButton } from "../dialogs/conduct.js";
import { openSettings } from "../dialogs/index.js";
import { personRow } from "../dialogs/players.js";
import { rulePicker } from "../dialogs/rules.js";
import { iconButton } from "../lib/art.js";
import { ask, dialog } from "../lib/dialog.js";
import { button, field, form, h, refresh, select, set, textIn, toggle } from "../lib/dom.js";
import { number, t, textsOf } from "../lib/words.js";
import { hosting } from "./room.js";

/** @param {App} app @param {Session} session */
export function management(app, session) {
	const [top, bottom, list] = [h("div", "stack"), h("div", "stack"), h("ul", "players")];
	const rules = rulePicker((chosen) => session.send({ type: "set_rules", rules: chosen }));

	/** @param {string} title */
	function titleField(title) {
		const input = h("input", { value: title, maxlength: 80, dir: "auto", onchange: save });
		function save() {
			session.send({ type: "set_title", title: textIn(input) });
		}
		return form(save, field(t("club.title"), input));
	}

	function startTournament() {
		const count = select(
			Object.fromEntries([1, 2, 3, 4, 5, 6, 8, 10].map((n) => [n, number(n)])),
			"3",
			() => {},
		);
		const begin = async () => {
			if (await session.send({ type: "set_tournament", seatings: +count.value }))
				for (const one of document.querySelectorAll("dialog")) one.close();
		};
		dialog(
			t("tournament.title"),
			h("p", {}, t("tournament.about")),
			field(t("tournament.seatings"), count, "setting"),
			button(t("tournament.begin"), begin, "main"),
		);
	}

	/** @param {ClubView} club @param {string} who @param {Wire.MemberView} member */
	function memberRow(club, who, member) {
		const { name } = member;
		const role = who === club.host ? "host" : member.cohost ? "cohost" : "member";
		const { host, ...lesser } = textsOf("role");
		const choice = select(club.you === club.host ? { host, ...lesser } : lesser, role, (chosen) => {
			const give = () => session.send({ type: "set_role", who, role: /** @type {typeof role} */ (chosen) });
			choice.value = role;
			if (chosen === "host") ask("handOver", give, { name });
			else give();
		});
		const mine = hosting(club) && who !== club.host;
		return personRow(
			member,
			[
				who === club.you && t("seat.you"),
				!mine && role !== "member" && t(`role.${role}`),
				!member.here && t("seat.away"),
			],
			who !== club.you && conductButton(session, who, name),
			mine && set(choice, { "aria-label": t("club.roleOf", { name }) }),
			mine &&
				who !== club.you &&
				iconButton("close", t("players.removeName", { name }), () =>
					ask("removeMember", () => session.send({ type: "remove", who }), { name }),
				),
		);
	}

	/** @param {ClubView} club */
	function actions(club) {
		const { you = "", tournament, locked = false } = club;
		const host = hosting(club);
		return [
			host && toggle(t("club.lock"), locked, (on) => session.send({ type: "lock", locked: on })),
			h(
				"div",
				"menu",
				host &&
					(tournament
						? button(t("ask.callOff.yes"), () =>
								ask("callOff", () => session.send({ type: "set_tournament", seatings: 0 })),
							)
						: button(t("tournament.title"), startTournament)),
				h("a", { class: "button", href: `?club=${club.code}&screen`, target: "_blank" }, t("screen.title")),
				button(t("club.members"), () => dialog(t("club.members"), list)),
				button(t("settings.title"), () => openSettings(app)),
				host && button(t("ask.newLink.yes"), () => ask("newLink", () => session.send({ type: "new_link" }))),
				club.may_host &&
					button(t("club.claim"), () => session.send({ type: "set_role", who: you, role: "host" })),
				button(t("ask.leaveClub.yes"), () => ask("leaveClub", () => session.send({ type: "leave" }))),
				you === club.host &&
					button(t("ask.deleteClub.yes"), () =>
						ask("deleteClub", () => session.send({ type: "delete_club" })),
					),
			),
		];
	}

	return {
		open: () => dialog(t("club.manage"), top, h("h3", {}, t("rules.title")), rules.el, bottom),
		/** @param {ClubView} club */
		update(club) {
			const host = hosting(club);
			const roll = Object.entries(club.members).map(([id, { name, face, here, cohost }]) => [
				id,
				name,
				face,
				here,
				cohost,
			]);
			refresh(top, [host, club.title], () => [host && titleField(club.title)]);
			rules.show(club.rules, host, club);
			refresh(bottom, [host, club.host, club.code, club.locked, club.may_host, !club.tournament], () =>
				actions(club),
			);
			refresh(list, [roll, club.host], () =>
				Object.entries(club.members).map(([id, member]) => memberRow(club, id, member)),
			);
		},
	};
}
