// The table before a match: its chairs, the invitation, and the rules.

import { chooseParty } from "../dialogs/family.js";
import { openGuide } from "../dialogs/index.js";
import { codeText, showInvitation } from "../dialogs/invite.js";
import { showPlayers } from "../dialogs/players.js";
import { rulePicker } from "../dialogs/rules.js";
import { icon } from "../lib/art.js";
import { button, field, fittedName, h, patch, set, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { may } from "../lib/may.js";
import { change } from "../lib/player.js";
import { t } from "../lib/words.js";
import { absentAtStart, withoutThem } from "../table/absent.js";
import { topBar } from "../table/bar.js";
import { makeClubButton } from "../table/make-club.js";
import { verdict } from "../table/narration.js";
import { noticeStrip } from "../table/notice.js";
import { queue } from "../table/queue.js";
import { askForOneMore, iWantOneMore, whoWantsOneMore } from "../table/rematch.js";
import { onMySide, teamPicker, teamSign } from "../table/teams.js";

const PLACES = ["near", "left", "far", "right"];

/** @param {TableContext} context @returns {Part} */
export function lobbyScreen(context) {
	const { session } = context;
	const parts = [topBar(context), noticeStrip(session, context.app.clubNotice)];
	const makeClub = makeClubButton(context.app, session);
	const partners = teamPicker(session);
	const code = codeText(session.table);
	const rules = rulePicker(
		(chosen) => {
			change("rules", chosen);
			return session.send({ type: "set_rules", rules: chosen });
		},
		{ folded: true, session },
	);
	const chairs = h("ul", { class: "chairs", dir: "ltr", "aria-label": t("players.title") });
	const invite = button(t("invite.title"), () => showInvitation(session), "main");
	const family = button(t("family.add"), () => chooseParty(session), "bare");
	const lastResult = h("p", "last-result");
	const fill = h("input", { type: "checkbox", checked: true });
	const filling = field(t("lobby.fill"), fill, "tick");
	const begin = (without_absent = false) =>
		session.send({ type: "start", fill: fill.checked, without_absent });
	const start = button("", () => begin(), "big");
	const [inLine, absent] = [h("div"), h("div")];
	const again = button("", () => askForOneMore(session), "main big");
	const waiting = h("p", "wait-to-start");
	const guide = button(t("guide.title"), () => openGuide(session));
	const el = h(
		"main",
		"lobby",
		...parts.map((part) => part.el),
		h("div", "room", h("div", "cloth"), h("div", "centre", invite, code), chairs),
		h(
			"div",
			"starter",
			inLine,
			lastResult,
			waiting,
			guide,
			rules.el,
			partners.el,
			filling,
			start,
			again,
			absent,
			family,
			makeClub.el,
		),
	);
	let rematch = false;

	/** @param {View} view @param {number} seat @param {number} place */
	function chair(view, seat, place) {
		const { seats, you, host } = view;
		const who = seats[seat];
		/** @param {(() => void) | false} onclick @param {import("../lib/dom.js").Child[]} content */
		const item = (onclick, ...content) =>
			h(
				"li",
				{ key: who ? (who.id ?? `bot ${seat}`) : `free ${seat}`, class: `chair ${PLACES[place]}` },
				onclick ? h("button", { type: "button", onclick }, ...content) : h("div", {}, ...content),
			);
		if (!who)
			return may(view, "add_bot")
				? item(
						() => session.send({ type: "add_bot", seat }),
						h("span", "empty", icon("plus")),
						h("small", "quiet", t("players.addBot")),
					)
				: item(false, h("span", "empty"), h("small", "quiet", t("players.freeSeat")));
		const mark = who.away
			? t("seat.away")
			: who.sits_out_next
				? t("crowd.sitsOut")
				: seat !== you && onMySide(view, seat)
					? t("team.partner")
					: who.bot
						? t(`seat.${who.bot}`)
						: who.program
							? t("seat.bot")
							: seat === host
								? t("seat.host")
								: seat === you && t("seat.you");
		return item(
			() => showPlayers(session),
			portrait(who),
			teamSign(who),
			fittedName(who.name),
			mark && h("small", "quiet", mark),
		);
	}

	return {
		el,
		tick(now) {
			parts[1].tick?.(now);
			const deadline = session.view?.deadline; // only a lobby that starts by itself has one
			if (deadline)
				write(waiting, t("open.waiting", { count: Math.max(0, Math.ceil((deadline - now) / 1000)) }));
		},
		keys: { n: () => start.hidden || start.click() },
		update(view, events) {
			const { seats, you, host, result } = view;
			const everyone = Object.values(seats);
			for (const part of [...parts, makeClub, partners]) part.update(view, events);
			rules.show(view.rules, may(view, "set_rules"));
			patch(chairs, ...PLACES.map((_, place) => chair(view, ((you ?? 0) + place) % 4, place)));
			patch(inLine, queue(view), whoWantsOneMore(view));
			patch(
				absent,
				withoutThem(absentAtStart(view), () => begin(true)),
			);
			waiting.hidden = may(view, "start");
			start.hidden = !waiting.hidden;
			again.hidden = !start.hidden || !may(view, "one_more");
			waiting.hidden ||= !again.hidden;
			guide.hidden = waiting.hidden || !!result; // a newcomer can learn the game while they wait
			again.classList.toggle("asked", iWantOneMore(view));
			write(
				set(again, { "aria-pressed": iWantOneMore(view) }),
				t(iWantOneMore(view) ? "result.waitingForOthers" : "result.again"),
			);
			filling.hidden = start.hidden || everyone.length === 4;
			invite.hidden = code.hidden = family.hidden = !may(view, "invite");
			rules.el.hidden = !seats[host]; // with no host to change the rules, there is nothing to read
			// Until there is company, inviting is the thing to do.
			const company = everyone.filter((who) => !who.bot).length > 1 || (!!result && everyone.length > 1);
			start.classList.toggle("main", company || invite.hidden);
			invite.classList.toggle("main", !company);
			// A rematch keeps the company that the host chose.
			if (result && !rematch) fill.checked = !company || !!view.rules.teams;
			rematch = !!result;
			write(start, t(result ? "result.again" : "lobby.start"));
			write(lastResult, result ? verdict(result, view) : "");
			if (seats[host]) write(waiting, t("lobby.waitingFor", { name: seats[host].name }));
		},
	};
}
