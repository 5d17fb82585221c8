// The club's next game: when it is, who is coming, and the host's dialog for setting it.
import { dialog } from "../lib/dialog.js";
import { button, field, form, h, patch, select, set, toggle, write } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { pushOffer } from "../lib/push.js";
import { dayAndTime, t } from "../lib/words.js";
import { fileLink, ownZone } from "./download.js";

/** As a datetime-local field writes it. @param {number} at */
const localText = (at) => new Date(at - new Date(at).getTimezoneOffset() * 60000).toISOString().slice(0, 16);

/** @param {string} name such as America/New_York or +05:30 */
const zoneText = (name) => name.replace(/^[+-]/, "UTC$&").replaceAll("_", " ");

/** @param {Session} session @param {ClubView} club */
export function planNextGame(session, { next_game: game }) {
	const tomorrowEvening = new Date(session.now() + 86400000).setHours(19, 0, 0, 0);
	const input = h("input", { type: "datetime-local", value: localText(game?.at ?? tomorrowEvening) });
	const problem = h("p", { class: "problem", role: "alert" });
	let weekly = !!game?.weekly;
	const own = ownZone(game?.at ?? tomorrowEvening).zone;
	// A weekly game stays in its zone, wherever the host who opens this is.
	let zone = game?.weekly ? (game.zone ?? "UTC") : own;
	const zones = Object.fromEntries([zone, own].map((name) => [name, zoneText(name)]));
	const zoneField = h(
		"div",
		{ hidden: !weekly },
		field(
			t("nextGame.zone"),
			select(zones, zone, (name) => (zone = name)),
		),
	);
	/** @param {boolean} on */
	function repeat(on) {
		weekly = on;
		zoneField.hidden = !on;
	}
	/** @param {Omit<Wire.SetNextGame, "type">} plan */
	async function send(plan) {
		if (await session.send({ type: "set_next_game", ...plan }))
			for (const open of document.querySelectorAll("dialog")) open.close();
	}
	function save() {
		// The field cannot tell apart the two hours that have one name when the clocks go back.
		const at = game && input.value === localText(game.at) ? game.at : new Date(input.value).getTime();
		if (at > 0 && at < 1e13) send({ at, weekly, zone, offset: ownZone(at).offset });
		else write(problem, t("error.bad_time"));
	}
	dialog(
		t("nextGame.title"),
		form(
			save,
			field(t(zone === own ? "records.when" : "nextGame.yourTime"), input),
			toggle(t("nextGame.weekly"), weekly, repeat),
			zoneField,
			problem,
			h("button", "button main", t("nextGame.save")),
			game && button(t("nextGame.callOff"), () => send({}), "bare"),
		),
	);
}

/** @param {Session} session @returns {ClubPart} */
export function nextGamePanel(session) {
	const el = h("section", { class: "panel next-game", hidden: true });
	let justAnswered = false;

	/** @param {ClubView} club @param {Wire.NextGameView} game */
	function content(club, { at, weekly, coming, not_coming }) {
		/** @param {string} label @param {boolean} on @param {string[]} ids */
		function answer(label, on, ids) {
			const send = () => {
				justAnswered = on;
				session.send({ type: "coming", on });
			};
			return set(button(label, send, "chip"), { "aria-pressed": ids.includes(club.you ?? "") });
		}
		/** @param {"nextGame.whoComes" | "nextGame.whoCannot"} key @param {string[]} ids */
		const who = (key, ids) =>
			ids.length > 0 && h("p", "quiet", t(key, { names: ids.map((id) => club.members[id]?.name ?? "?") }));
		return [
			h("h2", {}, t("nextGame.title")),
			h("p", {}, h("b", {}, dayAndTime(at)), weekly && ` · ${t("nextGame.weekly")}`),
			who("nextGame.whoComes", coming),
			who("nextGame.whoCannot", not_coming),
			h(
				"div",
				"chips",
				may(club, "coming") && answer(t("nextGame.coming"), true, coming),
				may(club, "coming") && answer(t("nextGame.notComing"), false, not_coming),
				coming.includes(club.you ?? "") &&
					fileLink(t("nextGame.calendar"), club, "calendar", { page: new URL(".", location.href).href }),
			),
			justAnswered && pushOffer(),
		];
	}

	return {
		el,
		update(club) {
			const game = club.next_game;
			el.hidden = !game;
			patch(el, ...(game ? content(club, game) : []));
		},
	};
}
