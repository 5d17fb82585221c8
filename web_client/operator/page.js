// The operator's page. It is in English only, and keeps the password in memory alone.
import { dialog } from "../lib/dialog.js";
import { button, field, form, h, refresh, set, typed, write } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { errand } from "../net/errand.js";
import { door } from "../screens/door.js";
import { plot } from "./plot.js";

const REFRESH_MS = 3000;
const SUSPICIOUS_SECONDS = 10; // a round; people take a minute or more

/** @typedef {(action?: Wire.Operate["action"], subject?: string) => Promise<void>} Operate */

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {App} app */
export function openOperator(app) {
	const input = h("input", { type: "password", autocomplete: "current-password", autofocus: true });
	const problem = h("p", { class: "problem", role: "alert" });

	async function enter() {
		const password = input.value;
		/** @type {Operate} */
		async function operate(action, subject) {
			desk.show(/** @type {Wire.Overview} */ (await errand({ type: "operate", password, action, subject })));
		}
		const desk = dashboard(operate);
		try {
			await operate();
		} catch (error) {
			return write(problem, /** @type {Error} */ (error).message);
		}
		app.show(desk.el);
		const timer = setInterval(() => {
			operate().catch(({ cause, message }) => {
				write(desk.health, message);
				if (cause === "wrong_password") clearInterval(timer);
			});
		}, REFRESH_MS);
	}
	app.show(
		door("Operator", form(enter, field("Password", input), problem, h("button", "button main", "Enter"))),
	);
}

/** @param {Operate} operate */
function dashboard(operate) {
	const health = h("p", { role: "status" });
	const [plots, reports, places, board, bans] = ["plots", "panel", "panel", "panel board", "panel"].map(
		(kind) => h("section", kind),
	);

	/** @param {Wire.Operate["action"]} action @param {string} subject @param {string} question */
	function confirm(action, subject, question) {
		function go() {
			el.close();
			operate(action, subject).then(
				() => toast("Done."),
				({ message }) => toast(message),
			);
		}
		const el = dialog(
			"Are you sure?",
			h("p", {}, question),
			h(
				"div",
				"row",
				button("Cancel", () => el.close()),
				button("Yes", go, "main"),
			),
		);
	}

	/** @param {Wire.Person} person */
	const ban = ({ id, name }) =>
		set(
			button(
				"Ban",
				() => confirm("ban", id, `Ban \u2068${name}\u2069, and erase their figures on the leaderboard?`),
				"chip",
			),
			{ "aria-label": `Ban ${name}`, title: id },
		);

	/** @param {string} code */
	const close = (code) =>
		button(
			"Close",
			() => confirm("close", code, "Close it for everyone? A club is deleted for good."),
			"chip",
		);

	/** @param {string} label @param {string} verb @param {(text: string) => void} then */
	function line(label, verb, then) {
		const input = h("input", { "aria-label": label, placeholder: label, maxlength: 200 });
		return set(
			form(() => then(input.value), input, h("button", "button", verb)),
			{ class: "inline" },
		);
	}

	const actions = h(
		"section",
		"panel",
		line("A notice to everyone", "Send", (text) => confirm("notice", text, `Tell everyone “${text}”?`)),
		line("A player’s id", "Ban", (id) => confirm("ban", id, `Ban ${id}?`)),
		line("A table’s or club’s link", "Close", (link) =>
			confirm("close", link, "Close it for everyone? A club is deleted for good."),
		),
		button("Start a new season", () => confirm("new_season", "", "Start empty leaderboards?")),
	);
	const el = h(
		"main",
		"operator",
		h("h1", {}, "Operator"),
		health,
		plots,
		h("div", "columns", h("div", "stack", reports, places, actions), h("div", "stack", board, bans)),
	);

	/** @param {HTMLElement} section @param {string} title @param {unknown[]} items @param {() => HTMLElement} build */
	const list = (section, title, items, build) =>
		refresh(section, items, () => [
			h("h2", {}, `${title} (${items.length})`),
			items.length ? build() : h("p", "quiet", "None."),
		]);

	/** @param {Wire.Complaint} report */
	const reportRow = ({ at, by, about, code, chat }) =>
		h(
			"li",
			{},
			h(
				"div",
				"row",
				h(
					"p",
					"about",
					typed(about.name, "name"),
					", reported by ",
					typed(by.name),
					` at ${new Date(at).toLocaleString()}`,
				),
				ban(about),
				close(code),
			),
			...chat.map(([name, text]) => h("p", "quiet", typed(name), ": ", typed(text))),
		);

	/** @param {Wire.Place} place */
	const placeRow = ({ kind, code, about, people }) =>
		h(
			"li",
			{},
			h("div", "row", h("p", "about", h("b", {}, kind), " · ", typed(about)), close(code)),
			h("div", "row people", ...people.map((person) => h("span", {}, typed(person.name), " ", ban(person)))),
		);

	/** @param {Wire.Ranked} row */
	const boardRow = (row) =>
		h(
			"tr",
			(row.seconds_a_round ?? SUSPICIOUS_SECONDS) < SUSPICIOUS_SECONDS ? "problem" : "",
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
		/** @param {Wire.Overview} overview */
		show(overview) {
			const recent = overview.samples.filter(({ at }) => overview.now - at < 3 * REFRESH_MS);
			const trouble = overview.store_trouble ?? recent.find((sample) => sample.store_trouble)?.store_trouble;
			const nodes = new Set(recent.map(({ node }) => node)).size;
			write(
				set(health, { class: trouble ? "problem" : "quiet" }),
				trouble ? `The store is down: ${trouble}` : `The store is healthy. Nodes reporting: ${nodes}.`,
			);
			plots.replaceChildren(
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
			list(reports, "Reports", overview.reports, () => h("ul", "past", ...overview.reports.map(reportRow)));
			list(places, "Tables and clubs", overview.places, () =>
				h("ul", "past", ...overview.places.map(placeRow)),
			);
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
					"row",
					h("p", "about", typed(name), h("code", {}, id)),
					button("Unban", () => confirm("unban", id, "Let them back in?"), "chip"),
				);
			list(bans, "Banned", overview.banned, () => h("ul", "past", ...overview.banned.map(unban)));
		},
	};
}
