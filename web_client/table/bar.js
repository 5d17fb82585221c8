// The bar above a table or a lobby, and its menu.

import { openBoard, openGuide, openPlayers, openSettings, openTelevision } from "../dialogs/index.js";
import { icon, iconButton } from "../lib/art.js";
import { ask, closeDialogs, liveDialog } from "../lib/dialog.js";
import { h, patch, set, write } from "../lib/dom.js";
import { lazy } from "../lib/lazy.js";
import { may, offered } from "../lib/may.js";
import { change, onChange, setting } from "../lib/player.js";
import { site } from "../lib/site.js";
import { tab } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { dealName, lastProgress } from "../net/solo.js";
import { homeLabel } from "../screens/entry.js";
import { roundText } from "./narration.js";
import { nobodyElse } from "./reactions.js";

/** Someone left alone at the table gets bots to play. @param {{app: App, session: Session}} context */
export function newMatch({ app, session }, without_absent = false) {
	const { view } = session;
	if (offered(view, "try_again"))
		lazy(
			() => import("../solo/deal.js"),
			({ tryAgain }) => tryAgain(app, session),
		)();
	else if (may(view, "restart") && !may(view, "start"))
		ask("restart", () => session.send({ type: "start", restart: true }));
	// Anyone who may not start one is told why by the server.
	else if (view) {
		const staying = Object.values(view.seats).filter((who) => !(without_absent && who.away));
		session.send({ type: "start", fill: staying.length < 2 || !!view.rules.teams, without_absent });
	}
}

/** @param {Session} session */
export function askForHint(session) {
	const send = () => session.send({ type: "hint" });
	const { view } = session;
	const day = view?.daily?.day;
	const known = lastProgress();
	const settled = known.day === day && (known.daily?.solved || known.daily?.hints);
	if (!may(view, "hint")) send();
	else if (day && !settled && tab.recall("hinted", "") !== session.table)
		ask("dailyHint", () => {
			tab.remember("hinted", session.table);
			send();
		});
	else if (view?.unranked) send();
	else ask("hint", send);
}

/** @param {AbortSignal} ended */
function soundButton(ended) {
	const el = iconButton("sound", t("sound"), () => change("muted", !setting("muted")));
	const show = () =>
		patch(set(el, { "aria-pressed": !setting("muted") }), icon(setting("muted") ? "muted" : "sound"));
	onChange(show, ended);
	show();
	return el;
}

/** @param {string} sign @param {string} label @param {() => void} action */
function item(sign, label, action) {
	const onclick = () => {
		closeDialogs(".menu.of-table");
		action();
	};
	return h("button", { type: "button", class: "button", onclick }, icon(sign), label);
}

/** @param {App} app @param {Session} session */
function menu(app, session) {
	const view = /** @type {View} */ (session.view);
	const again = () => newMatch({ app, session });
	const finish = may(view, "finish")
		? () => session.send({ type: "finish" })
		: app.finishInClub?.(session.table);
	return h(
		"div",
		"menu of-table",
		(app.inClub || offered(view, "home")) && item("back", t(homeLabel(app)), app.home),
		offered(view, "players") && item("people", t("players.title"), () => openPlayers(session)),
		item("book", t("guide.title"), () => openGuide(session)),
		offered(view, "pause") &&
			item(setting("muted") ? "muted" : "sound", t(setting("muted") ? "menu.soundOn" : "menu.soundOff"), () =>
				change("muted", !setting("muted")),
			),
		item("sliders", t("settings.title"), () => openSettings(app)),
		site.leaderboard && item("cup", t("board.title"), openBoard),
		view.phase !== "lobby" &&
			(may(view, "start") || may(view, "restart")) &&
			item("play", t("menu.newMatch"), again),
		offered(view, "try_again") && item("play", t("solo.again"), again),
		finish && item("clock", t("ask.finishMatch.yes"), () => ask("finishMatch", finish)),
		may(view, "offer_screen") && item("television", t("menu.television"), () => openTelevision(session)),
		item("door", t("menu.leave"), () =>
			view.you === undefined ? session.leave() : ask("leave", () => session.leave()),
		),
	);
}

/** @param {TableContext} context @returns {Part} */
export function topBar({ app, session, chat, ended }) {
	const title = h("h1");
	const clock = h("span", { class: "match-clock", role: "timer", hidden: true });
	const startClock = lazy(
		() => import("./match-clock.js"),
		({ runMatchClock }) => runMatchClock(clock, session, ended),
	);
	let timed = false;
	const hint = iconButton("hint", t("hint.title"), () => askForHint(session));
	const sound = soundButton(ended);
	const pause = iconButton("pause", t("pause.button"), () => session.send({ type: "pause" }));

	return {
		el: h(
			"div",
			"bar",
			iconButton("menu", t("menu.title"), () => liveDialog(t("menu.title"), () => [menu(app, session)])),
			title,
			clock,
			hint,
			pause,
			chat.button,
			sound,
		),
		update(view) {
			if (view.ends_at && !timed) startClock();
			timed ||= !!view.ends_at;
			const parts =
				view.phase === "lobby"
					? [t("lobby.title"), view.locked && t("lobby.locked")]
					: view.daily
						? [dealName(view.daily.day), t("daily.try", { number: view.daily.tries })]
						: view.challenge
							? [t("ladder.title"), t("ladder.step", { number: view.challenge })]
							: [roundText(view), view.unranked && t("table.unranked")];
			write(title, parts.filter(Boolean).join(" · "));
			// In a solo game it keeps its place between turns, so that the bar does not jump.
			hint.hidden = !may(view, "hint") && !offered(view, "hints");
			pause.hidden = !offered(view, "pause");
			sound.hidden = !pause.hidden; // the bar has room for one, and the menu then has the other
			set(pause, { "aria-disabled": !!view.held_until });
			chat.button.hidden = view.phase !== "lobby" && nobodyElse(view);
		},
	};
}
