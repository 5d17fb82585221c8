// A table that had a good evening becomes a club.
import { button, set, write } from "../lib/dom.js";
import { myName, noteClub } from "../lib/player.js";
import { t } from "../lib/words.js";
import { alone } from "./wishes.js";

/** @param {App} app @param {Session} session @returns {Part} */
export function clubButton(app, session) {
	/** @param {string} club */
	const goThere = (club) => app.enter({ type: "join_club", club, resume: true });
	async function press() {
		if (!session.view?.new_club)
			await session.send({ type: "make_club", title: t("club.usualTitle", { plain: myName() }) });
		if (session.view?.new_club) goThere(session.view.new_club);
	}
	const el = button("", press, "bare");
	let noted = false;
	return {
		el,
		update(view) {
			const { new_club, result, you, host, seats } = view;
			set(el, {
				hidden: !new_club && !(result?.final && you === host && !alone(view) && !view.of_club),
				class: new_club ? "button" : "button bare",
			});
			write(el, t(new_club ? "club.goThere" : "club.found"));
			if (new_club && !noted) noteClub(new_club, t("club.usualTitle", { plain: seats[host]?.name }));
			noted = !!new_club;
		},
	};
}
