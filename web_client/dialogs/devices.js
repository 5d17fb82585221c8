// Taking the player to another device, keeping a way back, and leaving for good.
import { ask, dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { languageSettled } from "../lib/language.js";
import { toast } from "../lib/notices.js";
import { token } from "../lib/player.js";
import { pushIsOn, subscribe } from "../lib/push.js";
import { t } from "../lib/words.js";
import { erasePlayer, savePlayer, signOutOthers } from "../net/player-sync.js";
import { request } from "../net/request.js";
import { invitation } from "./invite.js";

/** @param {Error} error */
const tell = ({ message }) => toast(message);

export function changeDevice() {
	savePlayer()
		.then(async (base) => {
			const { code } = await request({ type: "offer_player", token: token() });
			dialog(
				t("device.change"),
				h("p", {}, t("device.changeText")),
				invitation(t("device.link"), `${base}#move=${code}`, code, t("device.code")),
			);
		})
		.catch(tell);
}

export function showRecoveryLink() {
	savePlayer().then(
		(base) =>
			dialog(
				t("device.recovery"),
				h("p", {}, t("device.recoveryText")),
				invitation(t("device.recovery"), `${base}#player=${token()}`),
			),
		tell,
	);
}

/** The server drops every subscription with the old token, so this browser's is made again. */
export function askToSignOutOthers() {
	const notified = pushIsOn();
	ask("signOut", () =>
		signOutOthers().then(() => {
			toast(t("device.signedOut"));
			if (notified) subscribe().catch(() => {}); // Settings then shows that they are off
		}, tell),
	);
}

/** @param {App} app */
export const erase = (app) =>
	erasePlayer().then(async () => {
		await languageSettled();
		app.home();
		toast(t("device.erased"));
	}, tell);
