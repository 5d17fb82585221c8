// The bar above a table or a lobby, and its menu.
import { openBoard, openGuide, openSettings } from "../dialogs/index.js";
import { icon, iconButton } from "../lib/art.js";
import { ask, dialog } from "../lib/dialog.js";
import { fill, h, set, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { change, onChange, setting } from "../lib/player.js";
import { site } from "../lib/site.js";
import { errorText, t } from "../lib/words.js";
import { alone } from "./wishes.js";

/** Someone left alone at the table gets bots to play. @param {Session} session */
export function newMatch(session) {
	const { view } = session;
	if (view?.may?.includes("start"))
		session.send({ type: "start", fill: Object.keys(view.seats).length < 2 || !!view.rules.teams });
	else if (view?.you !== view?.host) toast(errorText("not_host"));
	else ask("restart", () => session.send({ type: "start", restart: true }));
}

/** @param {AbortSignal} ended */
function soundButton(ended) {
	const el = iconButton("sound", t("sound"), () => change("muted", !setting("muted")));
	const show = () =>
		fill(set(el, { "aria-pressed": !setting("muted") }), icon(setting("muted") ? "muted" : "sound"));
	onChange(show, ended);
	show();
	return el;
}

/** @param {import("../screens/game.js").Stay} stay @returns {Part} */
export function topBar({ app, session, chat, players, ended }) {
	const title = h("h1");
	const hint = iconButton("hint", t("hint.title"), () => session.send({ type: "hint" }));

	function menu() {
		const view = /** @type {View} */ (session.view);
		/** @param {string} sign @param {string} label @param {() => void} action */
		function item(sign, label, action) {
			const onclick = () => {
				el.close();
				action();
			};
			return h("button", { type: "button", class: "button", onclick }, icon(sign), label);
		}
		const el = dialog(
			t("menu.title"),
			h(
				"div",
				"menu of-table",
				app.inClub && item("back", t("club.back"), app.home),
				item("people", t("players.title"), players.open),
				item("book", t("guide.title"), () => openGuide(view)),
				item("sliders", t("settings.title"), () => openSettings(app, session)),
				site.leaderboard && item("cup", t("board.title"), openBoard),
				view.phase !== "lobby" &&
					view.you === view.host &&
					!view.of_club &&
					item("play", t("menu.newMatch"), () => newMatch(session)),
				item("door", t("menu.leave"), () =>
					view.you === undefined ? session.leave() : ask("leave", () => session.leave()),
				),
			),
		);
	}

	return {
		el: h(
			"div",
			"bar",
			iconButton("menu", t("menu.title"), menu),
			title,
			hint,
			chat.button,
			soundButton(ended),
		),
		update(view) {
			const { target } = view.rules;
			const round = target ? t("table.round", { round: view.round, target: +target }) : t("table.oneRound");
			const parts =
				view.phase === "lobby"
					? [t("lobby.title"), view.locked && t("lobby.locked")]
					: [round, view.unranked && t("table.unranked")];
			write(title, parts.filter(Boolean).join(" · "));
			hint.hidden = view.phase !== "playing" || !alone(view) || !!view.of_club;
			chat.button.hidden = alone(view) && view.phase !== "lobby" && !view.guests;
		},
	};
}
