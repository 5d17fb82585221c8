// A tunnel's address can change. Whoever still gets in, as the host does, is offered the new link.
import { closeDialogs, dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { lazy } from "../lib/lazy.js";
import { recall, remember } from "../lib/storage.js";
import { t } from "../lib/words.js";

const PLACES_REMEMBERED = 60;
const LASTING_PART = 10; // of a club's code

/** Call this whenever a table or club has been joined. @param {Session} session @param {"invite.link" | "club.link"} label */
export function offerAnyNewLink(session, label) {
	const [place, address] = [session.table.slice(0, LASTING_PART), new URL(session.link).origin];
	/** @type {Record<string, string>} */
	const { [place]: earlier, ...others } = recall("addresses", {});
	if (earlier === address) return;
	const kept = Object.entries(others).slice(1 - PLACES_REMEMBERED);
	remember("addresses", Object.fromEntries([...kept, [place, address]]));
	if (!earlier) return;
	lazy(
		() => import("../dialogs/invite.js"),
		({ invitation }) => {
			closeDialogs(".invite");
			const link = invitation(t(label), session.link, session.table);
			dialog(t("newLink.title"), h("p", "new-link", t("newLink.text")), link);
		},
	)();
}
