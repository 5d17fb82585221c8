// The button that turns a table into a club, and then leads there.

import { button, set, write } from "../lib/dom.js";
import { offered } from "../lib/may.js";
import { myName } from "../lib/player.js";
import { t } from "../lib/words.js";

/** From the player's name at this table. @param {Session} session */
export function usualTitle({ view }) {
	const me = view?.seats[view.you ?? -1] ?? view?.guests?.[view.me ?? ""];
	return t("club.usualTitle", { plain: me?.name ?? myName() });
}

/** @param {App} app @param {Session} session @returns {Part} */
export function makeClubButton(app, session) {
	/** @param {string} club */
	const goThere = (club) => app.enter({ type: "join_club", club, resume: true });
	async function press() {
		if (!session.view?.new_club) await session.send({ type: "make_club", title: usualTitle(session) });
		if (session.view?.new_club) goThere(session.view.new_club);
	}
	const el = button("", press, "bare");
	return {
		el,
		update(view) {
			const { new_club, result } = view;
			const betweenRounds = !!result && !result.final; // going there would leave the match
			set(el, {
				hidden: betweenRounds || (!new_club && !offered(view, "make_club")),
				class: new_club ? "button" : "button bare",
			});
			write(el, t(new_club ? "club.goThere" : "club.make"));
		},
	};
}
