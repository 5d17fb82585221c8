// For a television or a projector. It watches each table as a stranger would, so it sees no hand.
import { codeText, qrCode, warningIfLocal } from "../dialogs/invite.js";
import { cardArt } from "../lib/art.js";
import { stayAwake } from "../lib/awake.js";
import { h, refresh, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { newToken } from "../lib/player.js";
import { number, t } from "../lib/words.js";
import { Session } from "../net/session.js";
import { topCard, verdict } from "../table/narration.js";
import { championsMoment } from "./champion.js";
import { peopleHere, tableName } from "./room.js";
import { standingsTable, tournamentTable } from "./standings.js";

const ROWS = 8;
const CHAMPION_MS = 20000;

/** @param {string} code @param {string} title */
function liveTable(code, title) {
	const el = h("section", "live-table");
	/** @param {View} view */
	function show(view) {
		const { seats, top, turn, color, result } = view;
		el.dataset.color = color ?? "";
		refresh(el, [seats, top, turn, color, result?.id], () => [
			h("h2", {}, result ? verdict(result, view) : title),
			top && h("div", { class: "top-card", role: "img", "aria-label": topCard(view) }, cardArt(top)),
			h(
				"ul",
				{},
				...Object.entries(seats).map(([seat, who]) =>
					h(
						"li",
						{ "aria-current": +seat === turn },
						portrait(who),
						typed(who.name, "name"),
						top &&
							h(
								"b",
								{ role: "img", "aria-label": t("cards", { count: who.cards }) },
								cardArt(),
								number(who.cards),
							),
						h("small", {}, t("seat.points", { count: who.score })),
					),
				),
			),
		]);
	}
	const entry = /** @type {const} */ ({
		type: "join",
		table: code,
		name: t("screen.title"),
		watch: true,
		token: newToken(),
	});
	return { el, session: new Session(entry, { view: show, seated() {}, over() {} }) };
}

/** @param {Session} session @param {AbortSignal} ended @returns {import("./stay.js").ClubPart} */
export function sharedScreen(session, ended) {
	const [door, tables, people, standings] = ["way-in", "live-tables", "waiting", "ranks"].map((kind) =>
		h("div", kind),
	);
	const el = h("main", "shared-screen", door, h("div", "stage", tables, people), standings);
	const crown = championsMoment(CHAMPION_MS);
	/** @type {Map<string, ReturnType<typeof liveTable>>} */
	const watched = new Map();

	/** @param {ClubView["tables"]} inPlay */
	function watch(inPlay) {
		for (const [code, table] of watched) {
			if (code in inPlay) continue;
			table.session.close();
			table.el.remove();
			watched.delete(code);
		}
		for (const [code, table] of Object.entries(inPlay)) {
			if (watched.has(code)) continue;
			const live = liveTable(code, tableName(table));
			watched.set(code, live);
			tables.append(live.el);
		}
		tables.style.setProperty("--across", `${Math.ceil(Math.sqrt(watched.size)) || 1}`);
	}
	ended.addEventListener("abort", () => watch({}));
	stayAwake(ended);

	return {
		el,
		update(club) {
			refresh(door, [club.title, club.code], () => [
				h("h1", {}, typed(club.title)),
				qrCode(session.link),
				h("p", {}, t("screen.join")),
				codeText(club.code),
				warningIfLocal(session.link),
			]);
			watch(club.tables);
			people.hidden = watched.size > 0;
			refresh(people, club.members, () => [
				h("h2", {}, t("club.here", { count: Object.values(club.members).filter((who) => who.here).length })),
				peopleHere(club),
			]);
			refresh(standings, [club.standings, club.tournament, club.members], () =>
				club.tournament ? tournamentTable(club, ROWS) : standingsTable(club, ROWS),
			);
			crown(club);
		},
	};
}
