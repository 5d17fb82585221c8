// The club's menu: its rules, and what a host can do.

import { openSettings } from "../dialogs/index.js";
import { rulePicker } from "../dialogs/rules.js";
import { ask, dialog } from "../lib/dialog.js";
import { button, field, form, h, refresh, textIn, toggle } from "../lib/dom.js";
import { lazy } from "../lib/lazy.js";
import { may } from "../lib/may.js";
import { checkPush, pushIsOn, turnOnPush } from "../lib/push.js";
import { site } from "../lib/site.js";
import { t } from "../lib/words.js";
import { memberList } from "./members.js";
import { planNextGame } from "./next-game.js";
import { nudgeButton } from "./nudge.js";
import { openTournament } from "./tournament.js";

/** @param {App} app @param {Session} session */
export function management(app, session) {
	const [top, together, bottom] = [h("div", "stack"), h("div", "stack"), h("div", "stack")];
	const list = memberList(session);
	const television = lazy(
		() => import("../dialogs/television.js"),
		({ openTelevision }) => openTelevision(session),
	);
	/** @type {ClubView} */
	let latest;
	const rules = rulePicker((chosen) => session.send({ type: "set_rules", rules: chosen }));

	/** @param {string} title */
	function titleField(title) {
		const input = h("input", { value: title, maxlength: 80, dir: "auto", onchange: save });
		async function save() {
			if (!(await session.send({ type: "set_title", title: textIn(input) }))) input.value = title;
		}
		return form(save, field(t("club.title"), input));
	}

	/** @param {boolean} on */
	async function hear(on) {
		if (on && !pushIsOn() && !(await turnOnPush())) return false;
		return session.send({ type: "silence", on: !on });
	}

	function showTogether() {
		const heard = pushIsOn() && !latest.silenced;
		refresh(together, [latest.may, heard], () => [
			h(
				"div",
				"menu of-club",
				may(latest, "nudge") && nudgeButton(session),
				may(latest, "set_next_game") && button(t("nextGame.title"), () => planNextGame(session, latest)),
			),
			may(latest, "silence") && site.push && toggle(t("push.club"), heard, hear),
		]);
	}

	function leave() {
		const passesOn = latest.you === latest.host && Object.keys(latest.members).length > 1;
		ask(passesOn ? "leaveAsHost" : "leaveClub", () => session.send({ type: "leave" }));
	}

	/** @param {ClubView} club */
	function actions(club) {
		const { you = "", tournament, locked = false } = club;
		return [
			may(club, "lock") && toggle(t("club.lock"), locked, (on) => session.send({ type: "lock", locked: on })),
			h(
				"div",
				"menu of-club",
				may(club, "set_tournament") &&
					(tournament
						? button(t("ask.callOff.yes"), () =>
								ask("callOff", () => session.send({ type: "set_tournament", seatings: 0 })),
							)
						: button(t("tournament.title"), () => openTournament(session, () => latest))),
				may(club, "offer_screen") && button(t("menu.television"), television),
				h("a", { class: "button", href: `?club=${club.code}&screen`, target: "_blank" }, t("screen.title")),
				button(t("club.members"), () => dialog(t("club.members"), list.el)),
				button(
					t("daily.title"),
					lazy(
						() => import("../solo/daily.js"),
						({ showClubDaily }) => showClubDaily(club.code),
					),
				),
				button(t("settings.title"), () => openSettings(app)),
				may(club, "new_link") &&
					button(t("ask.newLink.yes"), () => ask("newLink", () => session.send({ type: "new_link" }))),
				may(club, "take_over") &&
					button(t("club.claim"), () => session.send({ type: "set_role", who: you, role: "host" })),
				button(t("ask.leaveClub.yes"), leave),
				may(club, "delete_club") &&
					button(t("ask.deleteClub.yes"), () =>
						ask("deleteClub", () => session.send({ type: "delete_club" })),
					),
			),
		];
	}

	return {
		open() {
			showTogether();
			checkPush().then(showTogether);
			dialog(t("club.manage"), top, together, h("h3", {}, t("rules.title")), rules.el, bottom);
		},
		/** @param {ClubView} club */
		update(club) {
			latest = club;
			refresh(top, [may(club, "set_title"), club.title], () => [
				may(club, "set_title") && titleField(club.title),
			]);
			rules.show(club.rules, may(club, "set_rules"), club);
			refresh(bottom, [club.may, club.code, club.locked, !club.tournament], () => actions(club));
			showTogether();
			list.update(club);
		},
	};
}
