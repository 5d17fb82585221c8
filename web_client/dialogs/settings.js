// Everything about the player, on one screen.
import { ask, liveDialog } from "../lib/dialog.js";
import { button, field, h, select, toggle } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { keyed } from "../lib/patch.js";
import { change, myName, players, recentRounds, setting, stats } from "../lib/player.js";
import { checkPush, pushSwitch } from "../lib/push.js";
import { number, shortMoment, t, textsOf } from "../lib/words.js";
import { refreshPlayer, savePlayer } from "../net/player-sync.js";
import { askToSignOutOthers, changeDevice, erase, showRecoveryLink } from "./devices.js";
import { faceChoice } from "./face-choice.js";
import { askToTakeOff } from "./family.js";
import { languageButton } from "./language.js";
import { nameForm } from "./name.js";

/** @param {"vibrate" | "largeText" | "lessMotion" | "autoCall" | "speak"} name */
const switchFor = (name) => toggle(t(`settings.${name}`), setting(name), (on) => change(name, on));

/** @param {"sort" | "pace"} name */
const choiceFor = (name) =>
	field(
		t(`settings.${name}`),
		select(textsOf(name), setting(name), (value) => change(name, value)),
		"setting",
	);

/** @param {Wire.RecentRound} round */
const replayRow = ({ replay, at, won, points }) =>
	h(
		"li",
		{ key: replay },
		h(
			"a",
			{ href: `?replay=${replay}`, target: "_blank" },
			won ? t("settings.won", { count: points }) : t("settings.lost"),
		),
		h("small", "quiet", shortMoment(at)),
	);

function record() {
	const [figures, recent] = [stats(), recentRounds()];
	const reset = () => savePlayer(true).catch(({ message }) => toast(message));
	return h(
		"div",
		"stack",
		h("h3", {}, t("stats.title")),
		h(
			"dl",
			{},
			...Object.entries(textsOf("stat")).flatMap(([name, label]) => [
				h("dt", {}, label),
				h("dd", {}, number(figures[name])),
			]),
		),
		figures.rounds > 0 &&
			h(
				"div",
				"row",
				button(t("ask.reset.yes"), () => ask("reset", reset), "bare"),
			),
		recent.length > 0 && h("h3", {}, t("settings.replays")),
		recent.length > 0 && h("ul", "recent", ...recent.map(replayRow)),
		h("div", "row", h("a", { class: "button bare", href: "?replay", target: "_blank" }, t("replay.open"))),
	);
}

/** @param {App} app */
export function showSettings(app) {
	const closed = new AbortController();
	const name = keyed("name", nameForm({ until: closed.signal }));
	const el = liveDialog(t("settings.title"), () => [
		name,
		faceChoice(),
		languageButton(),
		h(
			"div",
			{},
			toggle(t("sound"), !setting("muted"), (on) => change("muted", !on)),
			"speechSynthesis" in window && switchFor("speak"),
			"vibrate" in navigator && switchFor("vibrate"),
			pushSwitch(),
			switchFor("largeText"),
			switchFor("lessMotion"),
			switchFor("autoCall"),
			choiceFor("sort"),
			choiceFor("pace"),
		),
		record(),
		h("h3", {}, t("settings.keep")),
		h(
			"div",
			"menu",
			button(t("device.change"), changeDevice),
			button(t("device.recovery"), showRecoveryLink),
			button(t("device.signOut"), askToSignOutOthers),
			players().length > 1 && button(t("family.takeOff", { name: myName() }), () => askToTakeOff(app)),
			button(t("device.erase"), () => ask("erase", () => erase(app))),
		),
	]);
	el.addEventListener("close", () => closed.abort());
	checkPush();
	refreshPlayer().catch(() => {}); // what the browser remembers will do
}
