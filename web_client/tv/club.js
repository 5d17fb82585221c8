// A club on a television or a projector. It joins each table as a screen, so it sees no hand.
import { peopleHere, tableName } from "../club/room.js";
import { contestNow, leadingTable } from "../club/standings.js";
import { h, patch, set, typed, write } from "../lib/dom.js";
import { newToken } from "../lib/player.js";
import { t } from "../lib/words.js";
import { confetti } from "../table/podium.js";
import { championsPodium } from "./champions.js";
import { Feed } from "./feed.js";
import { countdown, howToJoin, keepTicking } from "./parts.js";
import { tableStage } from "./stage.js";
import { tableTelevision } from "./table.js";

const ROWS = 13;
const PAGE_MS = 8000;
const WIN_MS = 6000;
const CHAMPION_MS = 20000; // it stays longer if nobody is playing

/** @param {string} code @param {string} title */
function liveTable(code, title) {
	const table = tableTelevision(code, title);
	/** @type {Feed} */
	const feed = new Feed(
		{ type: "join", table: code, screen: true, token: newToken() },
		{ view: (view, events) => table.update(view, events, feed), over() {} },
	);
	return { ...table, feed, goesAt: Infinity };
}

/** Say how far the tournament has come. @param {ClubView} club */
function progress({ tournament, tables }) {
	if (!tournament) return "";
	const { seated, seatings } = tournament;
	const inPlay = Object.values(tables);
	if (inPlay.some(({ final }) => final)) return t("club.final");
	if (!seated) return t("tournament.title");
	return t(inPlay.length ? "tv.seating" : "tv.afterSeating", { seated, seatings });
}

/** The tournament whose podium should have the screen now, if any. @param {ClubView} club @param {number} now */
function justWon(club, now) {
	const { tournament, last_tournament, champions, tables } = club;
	if (tournament || !last_tournament?.champions) return;
	const fresh = now < (champions?.at(-1)?.at ?? 0) + CHAMPION_MS;
	if (fresh || (contestNow(club, now) && !Object.keys(tables).length)) return last_tournament;
}

/** @param {{link: string, now(): number}} feed @param {AbortSignal} ended @returns {ClubPart} */
export function clubTelevision(feed, ended) {
	const [invite, people, standings, winners] = ["club-door", "waiting", "ranks", "champions"].map((kind) =>
		h("div", kind),
	);
	const [title, seating, stage] = [h("h1"), h("p", "seating"), tableStage()];
	const [timeLeft, next, final] = [
		countdown("tv.left"),
		countdown("tv.next"),
		countdown("tournament.finalIn"),
	];
	const header = h("header", {}, title, seating, next.el, final.el, timeLeft.el);
	const el = h("main", "shared-screen", header, stage.el, people, standings, winners, invite);
	/** @type {Map<string, ReturnType<typeof liveTable>>} */
	const watched = new Map();
	/** @type {ClubView | undefined} */
	let club;
	let page = 0;
	const celebration = set(confetti(), { key: "confetti" });

	/** A table that has ended stays long enough to see who won, unless a new one needs the room. @param {ClubView["tables"]} inPlay @param {number} now */
	function watch(inPlay, now) {
		const fresh = Object.keys(inPlay).filter((code) => !watched.has(code));
		for (const [code, table] of watched) {
			table.tick(now);
			table.goesAt = code in inPlay ? Infinity : Math.min(table.goesAt, fresh.length ? now : now + WIN_MS);
			if (now < table.goesAt) continue;
			table.feed.close();
			watched.delete(code);
		}
		for (const code of fresh) watched.set(code, liveTable(code, tableName(inPlay[code])));
	}

	/** A long list is shown a page at a time, under the finalists, who stay. @param {ClubView} view @param {number} now */
	function drawStandings(view, now) {
		page = Math.floor(now / PAGE_MS);
		const content = leadingTable(view, now);
		const rows = content.flatMap((part) => (part ? [...part.querySelectorAll("tr")].slice(1) : []));
		const cut = rows.findIndex((row) => row.matches(".cut"));
		const staying = cut < ROWS / 2 ? cut + 1 : 0;
		const paged = rows.slice(staying);
		const pages = Math.ceil(paged.length / (ROWS - staying)) || 1;
		const each = Math.ceil(paged.length / pages);
		for (const [place, row] of paged.entries()) row.hidden = Math.floor(place / each) !== page % pages;
		patch(standings, ...content);
		standings.hidden = !rows.length;
		standings.classList.toggle("of-tournament", !!contestNow(view, now));
		standings.style.setProperty("--rows", `${staying + each + 3}`);
	}

	/** @param {ClubView} view @param {number} now */
	function showing(view, now) {
		if (justWon(view, now)) return "champions";
		if (watched.size) return "tables";
		const tonight = now < view.tonight_until && Object.keys(view.tonight).length;
		return !standings.hidden && (contestNow(view, now) || tonight) ? "ranks" : "people";
	}

	function tick() {
		if (!club) return;
		const [now, contest] = [feed.now(), club.tournament];
		watch(club.tables, now);
		timeLeft.show(contest?.ends_at, now);
		const coming = contest && contest.seated >= contest.seatings ? final : next;
		for (const clock of [next, final]) clock.show(clock === coming ? contest?.next_at : undefined, now);
		if (page !== Math.floor(now / PAGE_MS)) drawStandings(club, now);
		set(el, { "data-showing": showing(club, now), "data-ranked": standings.hidden ? "no" : "yes" });
		stage.show([...watched.values()]);
	}
	keepTicking(tick, ended);
	ended.addEventListener("abort", () => {
		for (const table of watched.values()) table.feed.close();
	});

	return {
		el,
		update(view) {
			club = view;
			const over = view.last_tournament;
			patch(title, typed(view.title));
			write(seating, progress(view));
			patch(invite, !view.locked && howToJoin(feed.link, view.code));
			patch(people, ...peopleHere(view));
			people.style.setProperty("--side", `${Math.ceil(Math.sqrt(people.querySelectorAll("li").length + 1))}`);
			patch(winners, ...(over ? [...championsPodium(view, over), celebration] : []));
			drawStandings(view, feed.now());
			tick();
		},
	};
}
