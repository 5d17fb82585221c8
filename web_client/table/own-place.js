// Someone is away whose place may be this viewer's own: the offer to ask for it, and the wait.
import { ask } from "../lib/dialog.js";
import { button } from "../lib/dom.js";
import { lazy } from "../lib/lazy.js";
import { toast } from "../lib/notices.js";
import { keyed } from "../lib/patch.js";
import { token } from "../lib/player.js";
import { tab } from "../lib/storage.js";
import { t } from "../lib/words.js";

/** The name that each session has asked for, until it is answered or taken back. @type {WeakMap<Session, string>} */
const awaited = new WeakMap();
/** A request that its asker takes back was not refused. @type {WeakSet<Session>} */
const withdrawing = new WeakSet();

/** It goes on a socket of its own. @param {Session} session @param {string} name @param {"ask" | "withdraw"} action */
function send(session, name, action) {
	if (action === "withdraw") withdrawing.add(session);
	lazy(
		() => import("../net/request.js"),
		({ request }) =>
			request({ type: "reclaim", action, code: session.table, name, token: token() }).catch((error) => {
				withdrawing.delete(session);
				toast(error.message);
			}),
	)();
}

/** @param {View | ClubView} view */
const nameHere = (view) =>
	("members" in view
		? view.members[view.you ?? ""]
		: (view.seats[view.you ?? -1] ?? view.guests?.[view.me ?? ""])
	)?.name;

/** @param {Session} session @param {View | ClubView} view */
export function tellOfRefusal(session, view) {
	if (view.claim?.asked) return void awaited.set(session, view.claim.name);
	const name = awaited.get(session);
	awaited.delete(session);
	if (name && !withdrawing.delete(session) && name !== nameHere(view)) toast(t("reclaim.refused", { name }));
}

/**
 * The line to show and its buttons, if there is anything to offer or to wait for.
 * @param {Session} session @param {View | ClubView} view @param {() => void} redraw
 * @returns {{line: string, buttons: Element[]} | undefined}
 */
export function ownPlace(session, view, redraw) {
	if (!view.claim) return;
	const { name, asked } = view.claim;
	/** @param {import("../lib/words.js").Key} label @param {() => void} action */
	const choice = (label, action) => keyed(`${label} ${name}`, button(t(label), action));
	if (asked)
		return {
			line: t("reclaim.waiting", { name }),
			buttons: [choice("reclaim.withdraw", () => send(session, name, "withdraw"))],
		};
	const offer = `${session.table} ${name}`;
	if (tab.recall("notMyPlace", "") === offer) return;
	function accept() {
		const go = () => send(session, name, "ask");
		if (session.view?.you === undefined) go();
		else ask("ownPlace", go, { name });
	}
	function decline() {
		tab.remember("notMyPlace", offer);
		document.querySelector("main")?.focus(); // the button is about to go
		redraw();
	}
	return {
		line: t("notice.isItYours", { name }),
		buttons: [choice("notice.mySeat", accept), choice("notice.no", decline)],
	};
}
