import { dialog } from "../dialogs.js";
import { button, h } from "../dom.js";
import { invitation } from "../invite.js";
import { leaveButton, playerList } from "../players.js";
import { ruleList } from "../rules.js";
import { words } from "../words.js";

/** @param {import("../session.js").Session} session */
export function tableMenu(session) {
	const players = playerList(session);
	const rules = ruleList(() => {});
	/** @param {string} title @param {() => HTMLElement} content */
	const page = (title, content) => button(title, () => dialog(title, content()));
	return {
		open: () =>
			dialog(
				words.menu,
				h(
					"div",
					"menu",
					page(words.invite, () => invitation(session)),
					page(words.players, () => players.el),
					page(words.rules, () => rules.el),
					leaveButton(session),
				),
			),
		/** @param {View} view */
		update(view) {
			players.update(view, []);
			rules.update(view, []);
		},
	};
}
