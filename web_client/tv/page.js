// The page that a television opens: it asks for a code once, and then needs nobody.
import { sharedScreen } from "../club/shared-screen.js";
import { keepScreenOn } from "../lib/awake.js";
import { button, field, form, h, write } from "../lib/dom.js";
import { banner } from "../lib/notices.js";
import { token } from "../lib/player.js";
import { recall, remember } from "../lib/storage.js";
import { errorText, maybe, siteName, t } from "../lib/words.js";
import { request } from "../net/request.js";
import { codeIn } from "../screens/entry.js";
import { Feed } from "./feed.js";
import { keepTicking } from "./parts.js";
import { tableTelevision } from "./table.js";

const CODE_LENGTH = 6;

/** @typedef {Omit<Wire.Screen, "type">} Place */

/** @param {App} app @param {AbortSignal} ended */
export function openTv(app, ended) {
	const place = recall("television", { token: "" });
	if (place.token) show(app, place, ended, (next) => remember("television", next));
	else askForCode(app, ended);
}

/** A laptop that was given a table's link. @param {App} app @param {string} table @param {AbortSignal} ended */
export const showTable = (app, table, ended) =>
	show(app, { token: token(), table }, ended, (next) => next && app.goTo(`?club=${next.club}&screen`));

/** @param {App} app @param {AbortSignal} ended */
function askForCode(app, ended, why = "") {
	const problem = h("p", { class: "problem", role: "alert" }, why);
	const typed = () => codeIn(input.value.normalize("NFKC")).toUpperCase();
	const input = h("input", {
		autocapitalize: "characters",
		autocomplete: "off",
		spellcheck: "false",
		autofocus: true,
		dir: "ltr",
		oninput: () => typed().length === CODE_LENGTH && claim(),
	});
	let asking = false;
	async function claim() {
		if (asking) return;
		if (typed().length !== CODE_LENGTH) return write(problem, t("error.bad_move_code"));
		asking = true;
		try {
			remember("television", await request({ type: "claim_screen", code: typed() }));
			if (ended.aborted) return;
			history.replaceState(history.state, "", "tv");
			openTv(app, ended);
		} catch (error) {
			write(problem, /** @type {Error} */ (error).message);
			input.select();
		}
		asking = false;
	}
	app.show(
		h(
			"main",
			"tv tv-entry",
			h("h1", {}, t("menu.television")),
			h("p", "quiet", t("tv.where", { title: t("menu.television") })),
			form(claim, field(t("tv.code"), input), problem, h("button", "button main", t("tv.show"))),
		),
	);
}

/** @param {App} app @param {Place} place @param {AbortSignal} ended @param {(next?: Place) => void} keep for a reload */
function show(app, { token, table = "", club }, ended, keep) {
	const showing = new AbortController();
	function stop() {
		showing.abort();
		feed.close();
		banner("");
	}
	function startOver(why = "") {
		stop();
		keep();
		askForCode(app, ended, why);
	}
	/** @param {HTMLElement} el */
	function put(el) {
		el.append(button(t("tv.another"), () => startOver(), "tv-another"));
		app.show(el);
	}
	/** @returns {(view: ClubView) => void} */
	function clubScreen() {
		const { el, update } = sharedScreen(feed, showing.signal);
		put(el);
		return update;
	}
	/** @returns {(view: View, events: GameEvent[]) => void} */
	function tableScreen() {
		const { el, update, tick } = tableTelevision(table);
		put(h("main", "tv", h("h1", { class: "unseen", translate: "no" }, siteName()), el));
		keepScreenOn(showing.signal);
		keepTicking(() => tick(feed.now()), showing.signal);
		return (view, events) => update(view, events, feed.link);
	}
	/** @type {((view: any, events: GameEvent[]) => void) | undefined} */
	let draw;
	const feed = new Feed(
		club ? { type: "join_club", club, watch: true, token } : { type: "join", table, screen: true, token },
		{
			view(view, events) {
				banner("");
				if (view.split && view.new_club) {
					const next = { token, club: view.new_club };
					stop();
					keep(next);
					return show(app, next, ended, keep);
				}
				draw ??= club ? clubScreen() : tableScreen();
				draw(view, events);
			},
			lost: () => banner(t("net.reconnecting")),
			over(why, detail) {
				const known = club ? `clubEnding.${why === "removed" ? "no_club" : why}` : `ending.${why}`;
				startOver(maybe(known) ?? errorText(why, detail));
			},
		},
	);
	ended.addEventListener("abort", stop);
}
