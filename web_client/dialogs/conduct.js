// What one player can do about another: stop seeing their chat, and tell the operator.

import { iconButton } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, h, toggle } from "../lib/dom.js";
import { may } from "../lib/may.js";
import { toast } from "../lib/notices.js";
import { keyed } from "../lib/patch.js";
import { tab } from "../lib/storage.js";
import { t } from "../lib/words.js";

const REMEMBERED = 100;

const muted = () => tab.recall("mutedPeople", /** @type {string[]} */ ([]));

/** @param {Session} session @param {string} who */
const keyOf = (session, who) => `${session.table.slice(0, 10)}.${who}`;

/** @param {Session} session @param {string} who */
export const isMuted = (session, who) => muted().includes(keyOf(session, who));

/** @param {Session} session @param {string} who @param {string} name @param {() => void} [onMute] */
export function conductButton(session, who, name, onMute) {
	/** @param {boolean} on */
	function mute(on) {
		const others = muted().filter((key) => key !== keyOf(session, who));
		tab.remember("mutedPeople", on ? [...others, keyOf(session, who)].slice(-REMEMBERED) : others);
		onMute?.();
	}
	const mayReport = may(session.view, "report");
	const title = t(mayReport ? "conduct.muteOrReport" : "conduct.mute", { name });
	function open() {
		async function report() {
			el.close();
			if (await session.send({ type: "report", who })) toast(t("conduct.reported"));
		}
		const el = dialog(
			title,
			toggle(t("conduct.hide"), isMuted(session, who), mute),
			mayReport && button(t("conduct.report"), report),
			mayReport && h("p", "quiet", t("conduct.reportText")),
		);
	}
	return keyed("conduct", iconButton("flag", title, open));
}
