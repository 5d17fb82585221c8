// A club on a television or a projector. It joins each table as a screen, so it sees no hand.
import { cardArt } from "../lib/art.js";
import { keepScreenOn } from "../lib/awake.js";
import { h, patch, set, typed } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { newToken } from "../lib/player.js";
import { number, t } from "../lib/words.js";
import { topCard, verdict } from "../table/narration.js";
import { Feed } from "../tv/feed.js";
import { countdown, howToJoin, keepTicking } from "../tv/parts.js";
import { tableTelevision } from "../tv/table.js";
import { championDialog } from "./champion.js";
import { peopleHere, tableName } from "./room.js";
import { contestNow, leadingTable } from "./standings.js";

const ROWS = 16;
const PAGE_MS = 8000;
const WIN_MS = 6000;
const CHAMPION_MS = 20000;

/** A table both small, for among others, and large, for when it is the only one. @param {string} code @param {string} title */
function liveTable(code, title) {
	const el = h("section", { key: code, class: "live-table" });
	const large = tableTelevision(code, title);
	/** @param {View} view @param {GameEvent[]} events */
	function show(view, events) {
		const { seats, top, turn, color, result } = view;
		large.update(view, events, "");
		el.dataset.color = (!result && color) || "";
		el.classList.toggle("won", !!result);
		patch(
			el,
			h("h2", {}, result ? verdict(result, view) : title),
			top && h("div", { class: "top-card", role: "img", "aria-label": topCard(view) }, cardArt(top)),
			h(
				"ul",
				{},
				...Object.entries(seats).map(([seat, who]) =>
					h(
						"li",
						{ key: seat, "aria-current": +seat === turn },
						portrait(who),
						typed(who.name, "name"),
						(who.bot || who.program) && h("span", "unseen", t("seat.bot")),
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
		);
	}
	const feed = new Feed(
		{ type: "join", table: code, screen: true, token: newToken() },
		{ view: show, over() {} },
	);
	return { el, large, feed, goesAt: Infinity };
}

/** @param {{link: string, now(): number}} session @param {AbortSignal} ended @returns {ClubPart} */
export function sharedScreen(session, ended) {
	const [invite, tables, people, standings] = ["club-door", "live-tables", "waiting", "ranks"].map((kind) =>
		h("div", kind),
	);
	const [title, timeLeft, next] = [h("h1"), countdown("tv.left"), countdown("tv.next")];
	const side = h("div", "side", title, timeLeft.el, next.el, invite);
	const el = h("main", "tv shared-screen", side, h("div", "stage", tables, people), standings);
	const showChampion = championDialog(CHAMPION_MS);
	/** @type {Map<string, ReturnType<typeof liveTable>>} */
	const watched = new Map();
	/** @type {ClubView | undefined} */
	let club;
	let page = 0;

	/** A table that has ended stays long enough to see who won, unless a new one needs the room. @param {ClubView["tables"]} inPlay @param {number} now */
	function watch(inPlay, now) {
		const fresh = Object.keys(inPlay).filter((code) => !watched.has(code));
		for (const [code, table] of watched) {
			table.large.tick(now);
			table.goesAt = code in inPlay ? Infinity : Math.min(table.goesAt, fresh.length ? now : now + WIN_MS);
			if (now < table.goesAt) continue;
			table.feed.close();
			watched.delete(code);
		}
		for (const code of fresh) watched.set(code, liveTable(code, tableName(inPlay[code])));
		const alone = watched.size === 1;
		patch(tables, ...[...watched.values()].map((one) => (alone ? one.large : one).el));
		tables.classList.toggle("alone", alone);
		tables.style.setProperty("--across", `${Math.ceil(Math.sqrt(watched.size)) || 1}`);
	}

	/** A long list is shown a page at a time. @param {ClubView} view @param {number} now */
	function drawStandings(view, now) {
		page = Math.floor(now / PAGE_MS);
		const content = leadingTable(view, now);
		const rows = content.flatMap((part) => (part ? [...part.querySelectorAll("tr")].slice(1) : []));
		const pages = Math.ceil(rows.length / ROWS) || 1;
		const each = Math.ceil(rows.length / pages);
		for (const [place, row] of rows.entries()) row.hidden = Math.floor(place / each) !== page % pages;
		patch(standings, ...content);
		standings.hidden = !rows.length;
		standings.classList.toggle("of-tournament", !!contestNow(view, now));
		standings.style.setProperty("--rows", `${each + 3}`);
	}

	function tick() {
		if (!club) return;
		const now = session.now();
		watch(club.tables, now);
		timeLeft.show(club.tournament?.ends_at, now);
		next.show(watched.size ? undefined : club.tournament?.next_at, now);
		if (page !== Math.floor(now / PAGE_MS)) drawStandings(club, now);
		const tonight = contestNow(club, now) || (now < club.tonight_until && Object.keys(club.tonight).length);
		set(el, { "data-showing": watched.size ? "tables" : !standings.hidden && tonight ? "ranks" : "people" });
	}
	keepTicking(tick, ended);
	keepScreenOn(ended);
	ended.addEventListener("abort", () => {
		for (const { feed } of watched.values()) feed.close();
	});

	return {
		el,
		update(view) {
			club = view;
			patch(title, typed(view.title));
			patch(invite, !view.locked && howToJoin(session.link, view.code));
			patch(people, ...peopleHere(view));
			drawStandings(view, session.now());
			tick();
			showChampion(view);
		},
	};
}
