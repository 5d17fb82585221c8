import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { offered } from "../lib/may.js";
import { t } from "../lib/words.js";

/** @param {View} [view] of the table, if the list is opened at one */
export function showKeys(view) {
	const rows = [
		["← →", t("keys.choose")],
		[t("keys.playKeys"), t("keys.play")],
		["T", t("keys.together")],
		["D", t("keys.draw")],
		["P", t("keys.keep")],
		["1", t("keys.call")],
		["C", t("keys.catch")],
		["R, Y, G, B", t("keys.color")],
		["X", t("keys.challenge")],
		["J", t("keys.jump")],
		["H", t("keys.hint")],
		["F", t("keys.hurry")],
		["E", t("react.open")],
		["V", t("keys.nextHand")],
		["Esc", t("cancel")],
		["N", t(offered(view, "try_again") ? "solo.again" : "menu.newMatch")],
		["M", t("keys.sound")],
		["?", t("keys.list")],
	];
	dialog(
		t("keys.title"),
		h("dl", {}, ...rows.flatMap(([key, does]) => [h("dt", {}, does), h("dd", {}, h("kbd", {}, key))])),
	);
}
