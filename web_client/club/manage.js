// The club's menu: what an evening needs, and one tap further on, what is seldom done.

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
	const [usual, title, seldom] = [h("div", "stack"), h("div", "stack"), h("div", "stack")];
	const list = memberList(session);
	const television = lazy(
		() => import("../dialogs/television.js"),
		({ openTelevision }) => openTelevision(session),
	);
	/** @type {ClubView} */
	let latest;
	const rules = rulePicker((chosen) => session.send({ type: "set_rules", rules: chosen }));

	/** @param {string} saved */
	function titleField(saved) {
		const input = h("input", { value: saved, maxlength: 80, dir: "auto", onchange: save });
		async function save() {
			if (!(await session.send({ type: "set_title", title: textIn(input) }))) input.value = saved;
		}
		return form(save, field(t("club.title"), input));
	}

	/** @param {boolean} on */
	async function hear(on) {
		if (on && !pushIsOn() && !(await turnOnPush())) return false;
		return session.send({ type: "silence", on: !on });
	}

	function showUsual() {
		const club = latest;
		const heard = pushIsOn() && !club.silenced;
		refresh(usual, [club.may, club.code, !club.tournament, heard], () => [
			h(
				"div",
				"menu of-club",
				may(club, "set_tournament") &&
					(club.tournament
						? button(t("ask.callOff.yes"), () =>
								ask("callOff", () => session.send({ type: "set_tournament", seatings: 0 })),
							)
						: button(t("tournament.title"), () => openTournament(session, () => latest))),
				may(club, "set_next_game") && button(t("nextGame.title"), () => planNextGame(session, latest)),
				may(club, "nudge") && nudgeButton(session),
				may(club, "offer_screen") && button(t("menu.television"), television),
				button(t("rules.title"), () => dialog(t("rules.title"), rules.el)),
				button(t("club.members"), () => dialog(t("club.members"), list.el)),
				button(t("settings.title"), () => openSettings(app)),
				button(t("club.more"), () => dialog(t("club.more"), title, seldom)),
			),
			may(club, "silence") && site.push && toggle(t("push.club"), heard, hear),
		]);
	}

	function leave() {
		const passesOn = latest.you === latest.host && Object.keys(latest.members).length > 1;
		ask(passesOn ? "leaveAsHost" : "leaveClub", () => session.send({ type: "leave" }));
	}

	/** @param {ClubView} club */
	function seldomDone(club) {
		const { you = "", locked = false } = club;
		return [
			may(club, "lock") && toggle(t("club.lock"), locked, (on) => session.send({ type: "lock", locked: on })),
			h(
				"div",
				"menu of-club",
				h("a", { class: "button", href: `?club=${club.code}&screen`, target: "_blank" }, t("screen.title")),
				button(
					t("daily.title"),
					lazy(
						() => import("../solo/daily.js"),
						({ showClubDaily }) => showClubDaily(club.code),
					),
				),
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
			showUsual();
			checkPush().then(showUsual);
			dialog(t("club.manage"), usual);
		},
		/** @param {ClubView} club */
		update(club) {
			latest = club;
			refresh(title, [may(club, "set_title"), club.title], () => [
				may(club, "set_title") && titleField(club.title),
			]);
			rules.show(club.rules, may(club, "set_rules"), club);
			refresh(seldom, [club.may, club.code, club.locked], () => seldomDone(club));
			showUsual();
			list.update(club);
		},
	};
}
