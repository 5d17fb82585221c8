// Taking the player to another device, keeping a way back, and leaving for good.
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { clubs, forget, token } from "../lib/player.js";
import { t } from "../lib/words.js";
import { errand, savePlayer } from "../net/errand.js";
import { invitation } from "./invite.js";

/** @param {Error} error */
const tell = ({ message }) => toast(message);

export function changeDevice() {
	savePlayer()
		.then(async (base) => {
			const { code } = await errand({ type: "offer_player", token: token() });
			dialog(
				t("device.change"),
				h("p", {}, t("device.changeText")),
				invitation(t("device.link"), `${base}#move=${code}`, code),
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

/** @param {App} app @param {Session} [session] */
export async function erase(app, session) {
	try {
		for (const { code } of clubs())
			await errand({ type: "join_club", club: code, token: token(), resume: true }, { type: "leave" }).catch(
				({ cause, message }) => {
					if (!["no_club", "not_member", "removed"].includes(cause)) throw new Error(message);
				},
			);
		await errand({ type: "erase_player", token: token() });
	} catch (error) {
		return tell(/** @type {Error} */ (error));
	}
	session?.leave();
	forget();
	app.home();
	toast(t("device.erased"));
}
