// The table before a match: its chairs, the invitation, and the rules.
import { codeText, showInvitation } from "../dialogs/invite.js";
import { rulePicker } from "../dialogs/rules.js";
import { icon } from "../lib/art.js";
import { button, field, h, refresh, typed, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { change } from "../lib/player.js";
import { t } from "../lib/words.js";
import { topBar } from "../table/bar.js";
import { clubButton } from "../table/found.js";
import { verdict } from "../table/narration.js";
import { noticeStrip } from "../table/notice.js";
import { onMySide, teamPicker, teamSign } from "../table/teams.js";

const PLACES = ["near", "left", "far", "right"];

/** @param {import("./game.js").Stay} stay @returns {Part} */
export function lobbyScreen(stay) {
	const { session, players } = stay;
	const parts = [topBar(stay), noticeStrip(session)];
	const founder = clubButton(stay.app, session);
	const partners = teamPicker(session);
	const code = codeText(session.table);
	const rules = rulePicker((chosen) => {
		change("rules", chosen);
		return session.send({ type: "set_rules", rules: chosen });
	});
	const chairs = h("ul", { class: "chairs", dir: "ltr", "aria-label": t("players.title") });
	const invite = button(t("invite.title"), () => showInvitation(session), "main");
	const lastResult = h("p", "last-result");
	const fill = h("input", { type: "checkbox", checked: true });
	const filling = field(t("lobby.fill"), fill, "tick");
	const start = button("", () => session.send({ type: "start", fill: fill.checked }), "big");
	const waiting = h("p", "quiet");
	const el = h(
		"main",
		"lobby",
		...parts.map((part) => part.el),
		h("div", "room", h("div", "cloth"), h("div", "centre", invite, code), chairs),
		h("div", "starter", lastResult, rules.el, partners.el, filling, start, waiting, founder.el),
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
				`chair ${PLACES[place]}`,
				onclick ? h("button", { type: "button", onclick }, ...content) : h("div", {}, ...content),
			);
		if (!who)
			return you === host
				? item(
						() => session.send({ type: "add_bot", seat }),
						h("span", "empty", icon("plus")),
						h("small", "quiet", t("players.addBot")),
					)
				: item(false, h("span", "empty"), h("small", "quiet", t("players.freeSeat")));
		const mark = who.away
			? t("seat.away")
			: seat !== you && onMySide(view, seat)
				? t("team.partner")
				: who.bot
					? t(`seat.${who.bot}`)
					: seat === host
						? t("seat.host")
						: seat === you && t("seat.you");
		return item(
			players.open,
			portrait(who),
			teamSign(who),
			typed(who.name, "name"),
			mark && h("small", "quiet", mark),
		);
	}

	return {
		el,
		tick(now) {
			parts[1].tick?.(now);
			const { open, deadline = now } = session.view ?? {};
			if (open) write(waiting, t("open.waiting", { count: Math.max(0, Math.ceil((deadline - now) / 1000)) }));
		},
		keys: { n: () => start.hidden || start.click() },
		update(view, events) {
			const { seats, you, host, result } = view;
			const everyone = Object.values(seats);
			for (const part of [...parts, founder, partners]) part.update(view, events);
			rules.show(view.rules, you === host, view);
			const sitters = Object.entries(seats).map(([seat, { name, face, bot, away }]) => [
				seat,
				name,
				face,
				bot,
				away,
			]);
			refresh(chairs, [sitters, you, host, view.rules.teams], () =>
				PLACES.map((_, place) => chair(view, ((you ?? 0) + place) % 4, place)),
			);
			waiting.hidden = !!view.may?.includes("start");
			start.hidden = !waiting.hidden;
			filling.hidden = start.hidden || everyone.length === 4;
			invite.hidden = code.hidden = !!(view.of_club || view.open);
			rules.el.hidden = !!view.open;
			// Until there is company, inviting is the thing to do.
			const company = everyone.filter((who) => !who.bot).length > 1 || (!!result && everyone.length > 1);
			start.classList.toggle("main", company || !!view.of_club);
			invite.classList.toggle("main", !company || start.hidden);
			// A rematch keeps the company that the host chose.
			if (result && !rematch) fill.checked = !company || !!view.rules.teams;
			rematch = !!result;
			write(start, t(result ? "result.again" : "lobby.start"));
			write(lastResult, result ? verdict(result, view) : "");
			if (!view.open) write(waiting, t("lobby.waitingFor", { name: seats[host].name }));
		},
	};
}
