// The club's menu: what an evening needs, and one tap further on, what is seldom done.

import { chooseParty } from "../dialogs/family.js";
import { openSettings, openTelevision } from "../dialogs/index.js";
import { rulePicker } from "../dialogs/rules.js";
import { ask, closeDialogs, dialog, liveDialog } from "../lib/dialog.js";
import { button, field, form, h, onEdit, textIn, toggle } from "../lib/dom.js";
import { lazy } from "../lib/lazy.js";
import { may } from "../lib/may.js";
import { checkPush, pushIsOn, turnOnPush } from "../lib/push.js";
import { site } from "../lib/site.js";
import { t } from "../lib/words.js";
import { arrangeSeating } from "./arrange.js";
import { showMembers } from "./members.js";
import { planNextGame } from "./next-game.js";
import { nudgeButton } from "./nudge.js";
import { openTournament } from "./tournament.js";

/** @param {Session} session */
const clubOf = (session) => /** @type {ClubView} */ (/** @type {unknown} */ (session.view));

/** @param {Session} session @param {string} saved */
function titleField(session, saved) {
	/** @param {HTMLInputElement} input */
	const save = (input) => session.send({ type: "set_title", title: textIn(input) });
	const input = h("input", { value: saved, maxlength: 80, dir: "auto", onchange: onEdit(save) });
	return form(() => {}, field(t("club.title"), input)); // Enter is a change of the field
}

/** @param {Session} session @param {() => void} invite */
function seldomDone(session, invite) {
	const club = clubOf(session);
	const { you = "", locked = false } = club;
	async function replaceLink() {
		if (!(await session.send({ type: "new_link" }))) return;
		closeDialogs();
		invite();
	}
	function leave() {
		const passesOn = you === club.host && Object.keys(club.members).length > 1;
		ask(passesOn ? "leaveAsHost" : "leaveClub", () => session.send({ type: "leave" }));
	}
	return [
		may(club, "set_title") && titleField(session, club.title),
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
			may(club, "new_link") && button(t("ask.newLink.yes"), () => ask("newLink", replaceLink)),
			may(club, "take_over") &&
				button(t("club.claim"), () => session.send({ type: "set_role", who: you, role: "host" })),
			button(t("ask.leaveClub.yes"), leave),
			may(club, "delete_club") &&
				button(t("ask.deleteClub.yes"), () => ask("deleteClub", () => session.send({ type: "delete_club" }))),
		),
	];
}

/** @param {App} app @param {Session} session @param {() => void} invite shows the link */
export function management(app, session, invite) {
	const rules = rulePicker((chosen) => session.send({ type: "set_rules", rules: chosen }), { session });
	const now = () => clubOf(session);

	/** @param {boolean} on */
	async function hear(on) {
		if (!on || pushIsOn() || (await turnOnPush())) await session.send({ type: "silence", on: !on });
	}

	function usual() {
		const club = now();
		return [
			h(
				"div",
				"menu of-club",
				may(club, "set_tournament") &&
					(club.tournament
						? button(t("ask.callOff.yes"), () =>
								ask("callOff", () => session.send({ type: "set_tournament", seatings: 0 })),
							)
						: button(t("tournament.title"), () => openTournament(session, now))),
				may(club, "set_next_game") && button(t("nextGame.title"), () => planNextGame(session, club)),
				button(t("rules.title"), () => dialog(t("rules.title"), rules.el)),
				button(t("club.members"), () => showMembers(session, now)),
				may(club, "offer_screen") && button(t("menu.television"), () => openTelevision(session)),
				may(club, "seat_all") &&
					!club.tournament?.ends_at &&
					!club.tournament?.finalists &&
					button(t("arrange.title"), () => arrangeSeating(session, now)),
				may(club, "nudge") && nudgeButton(session),
				button(t("family.add"), () => chooseParty(session)),
				button(t("settings.title"), () => openSettings(app)),
				button(t("club.more"), () => liveDialog(t("club.more"), () => seldomDone(session, invite))),
			),
			may(club, "silence") && site.push && toggle(t("push.club"), pushIsOn() && !club.silenced, hear),
		];
	}

	return {
		open() {
			liveDialog(t("club.manage"), usual);
			checkPush();
		},
		update: (/** @type {ClubView} */ club) => rules.show(club.rules, may(club, "set_rules")),
	};
}
