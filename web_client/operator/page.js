// The operator's page. It is in English only.
import { dialog } from "../lib/dialog.js";
import { button, form, h, patch, set, typed, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { hostingPanel } from "./hosting.js";
import { plot } from "./plot.js";

export const REFRESH_MS = 3000;
const SUSPICIOUS_SECONDS = 10; // a round; people take a minute or more
const BAN_EFFECT =
	"It puts them out of every table and club, and hides them and their figures until an unban.";

/** What is true once the server has accepted each action. */
const DONE = {
	close: "The order is sent. It closes within a second or two.",
	ban: "Banned and hidden.",
	unban: "Unbanned.",
	dismiss: "The report is dismissed.",
	vouch: "The order is sent. They are let in within a few seconds.",
	notice: "The notice is on its way.",
	new_season: "A new season has begun.",
};
/** Where a player's wording would mislead. @type {Record<string, string>} */
const REFUSED = { no_table: "There is no table or club with that code. Nothing was closed." };

/** @typedef {(action?: Wire.Operate["action"], subject?: string) => Promise<void>} Operate */

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Someone's own text, which cannot turn the sentence around it. @param {string} text */
const isolated = (text) => `\u2068${text}\u2069`;

/** @typedef {Pick<Wire.Place, "kind" | "code" | "about">} Place */

/** @param {Place} place */
const nameOf = ({ kind, code, about }) =>
	kind === "club" ? `the club “${isolated(about)}”` : `table ${code}`;

/** @param {Operate} operate */
export function dashboard(operate) {
	const health = h("p", { role: "status" });
	const setAside = h("p", { class: "problem", role: "status", hidden: true });
	const hosting = hostingPanel();
	const [plots, board] = [h("section", "plots"), h("section", "panel board")];
	const [requests, reports, places, bans] = [1, 2, 3, 4].map(() => h("section", "panel"));

	/** @param {keyof typeof DONE} action @param {string} subject @param {string} verb @param {string} object @param {string} effect */
	function confirm(action, subject, verb, object, effect) {
		function go() {
			el.close();
			operate(action, subject).then(
				() => toast(DONE[action]),
				({ cause, message }) => toast(REFUSED[cause] ?? message),
			);
		}
		const el = dialog(
			`${verb} ${object}?`,
			h("p", {}, effect),
			h(
				"div",
				"row",
				button("Cancel", () => el.close()),
				button(verb.replace(/ for$/, ""), go, "main"),
			),
		);
	}

	/** @param {Wire.Person} person */
	const ban = ({ id, name }) =>
		set(
			button("Ban", () => confirm("ban", id, "Ban", isolated(name), BAN_EFFECT), "chip"),
			{ "aria-label": `Ban ${name}`, title: id },
		);

	/** @param {Place} place */
	function close(place) {
		const [verb, effect] =
			place.kind === "club"
				? ["Delete", "Its members lose it and its standings for good."]
				: ["Close", "Its game ends for everyone there."];
		const name = nameOf(place);
		return button(`${verb} ${name}`, () => confirm("close", place.code, verb, name, effect), "chip");
	}

	/** For a row that itself is the place. @param {Place} place */
	function closeThis(place) {
		const el = close(place);
		set(el, { "aria-label": el.textContent, title: place.code });
		write(el, place.kind === "club" ? "Delete" : "Close");
		return el;
	}

	/** @param {string} label @param {string} verb @param {(text: string) => void} then */
	function line(label, verb, then) {
		const input = h("input", { "aria-label": label, placeholder: label, maxlength: 200 });
		return set(
			form(() => then(input.value), input, h("button", "button", verb)),
			{ class: "inline" },
		);
	}

	let search = "";
	const searchField = h("input", {
		type: "search",
		"aria-label": "A club’s title or link",
		placeholder: "A club’s title or link",
		maxlength: 200,
		oninput: () => searchField.value || find(),
	});
	function find() {
		search = searchField.value.trim();
		operate().catch(({ message }) => toast(message));
	}
	const clubCount = h("p", { class: "quiet", role: "status" });
	const clubs = h("ul", "past clubs");
	const finder = h(
		"section",
		"panel",
		h("h2", {}, "Find a club"),
		set(form(find, searchField, h("button", "button", "Find")), { class: "inline" }),
		clubCount,
		clubs,
	);

	/** @param {Wire.StoredClub[]} stored */
	function showClubs(stored) {
		const [some, none] = search ? ["Clubs found", "No club matches."] : ["Latest clubs", "No clubs yet."];
		write(clubCount, stored.length ? `${some} (${stored.length})` : none);
		clubs.hidden = !stored.length;
		patch(clubs, ...stored.map(clubRow));
	}

	const actions = h(
		"section",
		"panel",
		line("A notice to everyone", "Send", (text) => confirm("notice", text, "Send", "this to everyone", text)),
		line("A player’s id", "Ban", (id) => confirm("ban", id, "Ban", "this player", BAN_EFFECT)),
		line("A table’s or club’s link", "Close", (link) =>
			confirm("close", link, "Close", "this table or club", `${link}: a club is deleted for good.`),
		),
		button("Start a new season", () =>
			confirm("new_season", "", "Start", "a new season", "The leaderboards start empty."),
		),
	);
	const el = h(
		"main",
		"operator",
		h("h1", {}, "Operator"),
		health,
		setAside,
		hosting.el,
		requests,
		reports,
		plots,
		h("div", "columns", h("div", "stack", places, actions), h("div", "stack", finder, board, bans)),
	);

	/** @param {HTMLElement} section @param {string} title @param {unknown[]} items @param {() => HTMLElement} build */
	const list = (section, title, items, build) =>
		patch(section, h("h2", {}, `${title} (${items.length})`), items.length > 0 && build());

	/** @param {Wire.Complaint} report */
	const reportRow = ({ id = "", at, by, about, place, chat }) =>
		h(
			"li",
			{ key: id || at },
			h(
				"p",
				"about",
				typed(about.name, "name"),
				", reported by ",
				typed(by.name),
				` at ${place ? nameOf(place) : "a table or club that has closed"}, on ${new Date(at).toLocaleString()}`,
			),
			...chat.map(([name, text]) => h("p", "quiet", typed(name), ": ", typed(text))),
			h(
				"div",
				"row people",
				button(
					"Dismiss report",
					() =>
						confirm(
							"dismiss",
							id,
							"Dismiss",
							`the report about ${isolated(about.name)}`,
							"Nothing else is deleted.",
						),
					"chip",
				),
				ban(about),
				...(place ? [close(place)] : []),
			),
		);

	/** @param {Wire.Waiting} request */
	function requestRow({ name, place }) {
		const effect = "Whoever is asking gets that person’s place. Check with them first that it is them.";
		const vouch = () => confirm("vouch", `${place.code} ${name}`, "Vouch for", isolated(name), effect);
		return h(
			"li",
			{ key: `${place.code} ${name}`, class: "row" },
			h("p", "about", typed(name, "name"), `, at ${nameOf(place)}`),
			set(button("Vouch", vouch, "chip"), { "aria-label": `Vouch for ${name}` }),
		);
	}

	/** @param {Wire.Place} place */
	const placeRow = ({ kind, code, about, people }) =>
		h(
			"li",
			{ key: code },
			h(
				"div",
				"row",
				h("p", "about", h("b", {}, kind), kind === "club" ? " · " : ` ${code} · `, typed(about)),
				closeThis({ kind, code, about }),
			),
			h(
				"div",
				"row people",
				...people.map((person) => h("span", { key: person.id }, typed(person.name), " ", ban(person))),
			),
		);

	/** @param {Wire.StoredClub} club */
	const clubRow = ({ code, title, members, blank }) =>
		h(
			"li",
			{ key: code, class: "row" },
			h("p", "about", typed(title, "name"), blank ? " · never used" : ` · members: ${members}`),
			closeThis({ kind: "club", code, about: title }),
		);

	/** @param {Wire.Ranked} row */
	const boardRow = (row) =>
		h(
			"tr",
			{
				key: row.id,
				class: (row.seconds_a_round ?? SUSPICIOUS_SECONDS) < SUSPICIOUS_SECONDS ? "problem" : "",
			},
			h("td", {}, ban(row)),
			h("td", {}, h("span", "person", typed(row.name))),
			...[row.wins, row.losses, row.points].map((figure) => h("td", {}, `${figure}`)),
			h(
				"td",
				{},
				`${(row.seconds_a_round ?? SUSPICIOUS_SECONDS) < SUSPICIOUS_SECONDS ? "⚠ " : ""}${row.seconds_a_round ?? "–"}`,
			),
		);

	return {
		el,
		health,
		search: () => search,
		/** @param {Wire.Overview} overview @param {boolean} answersSearch */
		show(overview, answersSearch) {
			const recent = overview.samples.filter(({ at }) => overview.now - at < 3 * REFRESH_MS);
			const trouble = overview.store_trouble ?? recent.find((sample) => sample.store_trouble)?.store_trouble;
			const nodes = new Set(recent.map(({ node }) => node)).size;
			write(
				set(health, { class: trouble ? "problem" : "quiet" }),
				trouble ? `The store is down: ${trouble}` : `The store is healthy. Nodes reporting: ${nodes}.`,
			);
			const kept = Object.entries(overview.set_aside ?? {}).map(([kind, count]) => `${kind} (${count})`);
			setAside.hidden = !kept.length;
			write(setAside, `Set aside and kept, and tried again every minute: ${kept.join(", ")}.`);
			hosting.show(overview.hosting);
			patch(
				plots,
				plot("Connections", overview, (one) => one.sockets, sum),
				plot("Moves a second", overview, (one) => one.moves_a_second, sum),
				plot(
					"Delay, ms",
					overview,
					(one) => one.delay_ms,
					(values) => Math.max(...values),
				),
				plot("Errors", overview, (one) => one.errors, sum),
			);
			const waiting = overview.requests ?? [];
			requests.hidden = !waiting.length;
			list(requests, "Waiting to be let back in", waiting, () => h("ul", "past", ...waiting.map(requestRow)));
			list(reports, "Reports", overview.reports, () => h("ul", "past", ...overview.reports.map(reportRow)));
			list(places, "Tables and clubs", overview.places, () =>
				h("ul", "past", ...overview.places.map(placeRow)),
			);
			if (answersSearch) showClubs(overview.clubs ?? []);
			const head = h(
				"tr",
				{},
				...["Action", "Name", "Won", "Lost", "Points", "Seconds a round"].map((title) => h("th", {}, title)),
			);
			list(board, "Leaderboard", overview.board, () =>
				h(
					"div",
					"stack",
					h("table", {}, head, ...overview.board.map(boardRow)),
					h(
						"small",
						"quiet",
						`⚠ Under ${SUSPICIOUS_SECONDS} s a round. Over many rounds, that suggests a script.`,
					),
				),
			);
			const unban = (/** @type {Wire.Person} */ { id, name }) =>
				h(
					"li",
					{ key: id, class: "row" },
					h("p", "about", typed(name), h("code", {}, id)),
					button(
						"Unban",
						() =>
							confirm(
								"unban",
								id,
								"Unban",
								isolated(name || "this player"),
								"Their clubs and figures come back.",
							),
						"chip",
					),
				);
			list(bans, "Banned", overview.banned, () => h("ul", "past", ...overview.banned.map(unban)));
		},
	};
}
