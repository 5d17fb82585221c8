// A recovery link, a code from another device, or a cookie that was read late, makes this browser that player.
import { button, h } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { languageSettled } from "../lib/language.js";
import { toast } from "../lib/notices.js";
import {
	become,
	chosenName,
	freeSlot,
	hasPlayed,
	heldToken,
	myName,
	players,
	switchPlayer,
} from "../lib/player.js";
import { asPlayer, chooseSlot, tab } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { playerOf } from "../net/api.js";
import { refreshPlayer, takeCookie } from "../net/player-sync.js";
import { request } from "../net/request.js";
import { codeScreen, failureScreen, plainScreen } from "./entry.js";

/** @param {App} app @param {Claim | {code: string}} secret @param {AbortSignal} ended @param {string} [typed] */
export async function claimPlayer(app, secret, ended, typed) {
	/** @type {Claim} */
	let claim;
	let player;
	try {
		if ("code" in secret) {
			const { token = "" } = await request({ type: "claim_player", code: secret.code });
			secret = { token, moving: true };
		}
		claim = secret;
		if (ended.aborted) return;
		tab.remember("claim", claim); // a code works once, and a reload must not lose what it gave
		player = await playerOf(claim.token);
	} catch (error) {
		const { message } = /** @type {Error} */ (error);
		if (!ended.aborted)
			app.show(
				"code" in secret
					? codeScreen(app, typed ?? secret.code, message)
					: failureScreen(app, () => app.claimPlayer(secret)),
			);
		return;
	}
	if (ended.aborted) return;
	const { profile, tables: [table] = [] } = player;
	const stay = () => {
		if (claim.inCookie) takeCookie();
		app.home();
	};
	if (!profile && claim.inCookie) return stay();
	if (!profile) {
		tab.remember("claim", undefined);
		app.show(
			plainScreen(
				t("takeOver.unknown"),
				h("p", "quiet", t("takeOver.unknownText")),
				button(t("home"), app.home, "main"),
			),
		);
		return;
	}
	const slots = { name: profile.name || t("home.defaultName"), other: myName() };

	const [theirs, free] = [players().find((slot) => asPlayer(slot, heldToken) === claim.token), freeSlot()];
	if (theirs !== undefined) switchPlayer(theirs);

	const accept = async () => {
		tab.remember("claim", undefined);
		if (claim.token !== heldToken()) become(claim.token, player);
		await languageSettled();
		if (table && claim.moving) app.enter({ type: "join", table: table.code, resume: true });
		else app.home();
		toast(t("takeOver.welcome", slots));
	};

	/** @param {number} slot */
	function keepBoth(slot) {
		chooseSlot(slot);
		accept();
		if (claim.inCookie) takeCookie();
	}

	// Whoever has only typed this same name, as at “Is this you?”, replaces nobody.
	const nothingToLose =
		(!chosenName() || chosenName() === profile.name) &&
		(await refreshPlayer().then(
			() => !hasPlayed(),
			() => false,
		));
	if (ended.aborted) return;
	if (claim.token === heldToken() || nothingToLose) return accept();
	const el = plainScreen(
		t("takeOver.ask", slots),
		h("p", "quiet", t("takeOver.askText", slots)),
		free !== undefined && button(t("takeOver.both"), () => keepBoth(free), "main"),
		button(t("takeOver.yes", slots), accept, free === undefined ? "main" : ""),
		button(t("takeOver.no", slots), stay),
	);
	el.firstChild?.replaceWith(portrait(profile));
	app.show(el);
}
