// A recovery link, or a code from another device, makes this browser that player.
import { button, h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { toast } from "../lib/notices.js";
import { become, games, hasPlayed, myName, token } from "../lib/player.js";
import { t } from "../lib/words.js";
import { profileOf } from "../net/api.js";
import { errand } from "../net/errand.js";
import { codeScreen, door, failure } from "./door.js";

/** @param {App} app @param {{token: string} | {code: string}} secret @param {AbortSignal} ended @param {string} [typed] */
export async function takeOver(app, secret, ended, typed) {
	const byCode = "code" in secret;
	let found;
	try {
		found = byCode
			? await errand({ type: "claim_player", code: secret.code })
			: { token: secret.token, profile: await profileOf(secret.token) };
	} catch (error) {
		const { message } = /** @type {Error} */ (error);
		if (!ended.aborted)
			app.show(
				byCode ? codeScreen(app, typed ?? secret.code, message) : failure(app, () => app.takeOver(secret)),
			);
		return;
	}
	if (ended.aborted) return;
	const { profile, token: theirs = "" } = found;
	if (!profile) {
		app.show(
			door(
				t("takeOver.unknown"),
				h("p", "quiet", t("takeOver.unknownText")),
				button(t("home"), app.home, "main"),
			),
		);
		return;
	}
	const slots = { name: profile.name || t("home.defaultName"), other: myName() };

	function accept() {
		if (theirs !== token()) become(theirs, profile);
		const [game] = games();
		if (game && byCode) app.enter({ type: "join", table: game.table, resume: true });
		else app.home();
		toast(t("takeOver.welcome", slots));
	}

	if (theirs === token() || !hasPlayed()) return accept();
	const el = door(
		t("takeOver.ask", slots),
		h("p", "quiet", t("takeOver.askText", slots)),
		button(t("takeOver.yes", slots), accept, "main"),
		button(t("takeOver.no", slots), app.home),
	);
	el.firstChild?.replaceWith(portrait(profile));
	app.show(el);
}
