// What the television shows: it asks for a code once, or is given a link, and then needs nobody.
import { logo } from "../lib/art.js";
import { keepScreenOn } from "../lib/awake.js";
import { button, field, form, h, write } from "../lib/dom.js";
import { token } from "../lib/player.js";
import { recall, remember } from "../lib/storage.js";
import { errorText, maybe, siteName, t } from "../lib/words.js";
import { request } from "../net/request.js";
import { codeIn } from "../screens/entry.js";
import { clubTelevision } from "./club.js";
import { Feed } from "./feed.js";
import { keepTicking } from "./parts.js";
import { tableStage } from "./stage.js";
import { tableTelevision } from "./table.js";

const CODE_LENGTH = 6;
const NOTICE_MS = 30000; // nobody is there to put the operator's words away

/** @typedef {Omit<Wire.Screen, "type">} Place */

const banner = h("p", { class: "banner", role: "alert" });
const notice = h("p", { class: "banner from-operator", role: "alert", dir: "auto" });
let noticeTimer = 0;

/** @param {HTMLElement} main */
function put(main) {
	document.body.replaceChildren(notice, banner, main);
	main.querySelector("input")?.focus();
}

/** @param {string} text */
function showNotice(text) {
	write(notice, text);
	clearTimeout(noticeTimer);
	noticeTimer = setTimeout(() => write(notice, ""), NOTICE_MS);
}

/** @param {AbortSignal} ended */
export function openTv(ended) {
	const query = new URLSearchParams(location.search);
	const [table, club] = ["table", "club"].map((name) => codeIn(query.get(name) ?? ""));
	if (table || club)
		return followLink(table ? { table: table.slice(0, 10) } : { club: club.slice(0, 16) }, ended);
	const place = recall("television", { token: "" });
	if (!place.token) return askForCode(ended);
	show(place, ended, {
		moved: (next) => remember("television", next),
		over(why) {
			remember("television", undefined);
			askForCode(ended, why);
		},
	});
}

/** A laptop shows a link with its owner's token, which takes it through a lock. @param {Omit<Place, "token">} place @param {AbortSignal} ended */
function followLink(place, ended) {
	show({ ...place, token: token() }, ended, {
		moved: ({ club }) => history.replaceState(history.state, "", `?club=${club}&screen`),
		over(why) {
			if (!why) return askForCode(ended);
			put(h("main", "tv-entry", logo(), h("h1", {}, why), h("a", { class: "button", href: "." }, t("home"))));
		},
	});
}

/** @param {AbortSignal} ended */
function askForCode(ended, why = "") {
	const problem = h("p", { class: "problem", role: "alert" }, why);
	const typed = () => codeIn(input.value.normalize("NFKC")).toUpperCase();
	const input = h("input", {
		autocapitalize: "characters",
		autocomplete: "off",
		spellcheck: "false",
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
			openTv(ended);
		} catch (error) {
			write(problem, /** @type {Error} */ (error).message);
			input.select();
		}
		asking = false;
	}
	put(
		h(
			"main",
			"tv-entry",
			logo(),
			h("h1", {}, t("menu.television")),
			h("p", "quiet", t("tv.where", { title: t("menu.television") })),
			form(claim, field(t("tv.code"), input), problem, h("button", "button main", t("tv.show"))),
		),
	);
}

/**
 * @param {Place} place @param {AbortSignal} ended
 * @param {{moved(next: Place): void, over(why?: string): void}} on `moved` notes a new place, for a reload
 */
function show({ token, table = "", club }, ended, on) {
	const showing = new AbortController();
	function stop() {
		showing.abort();
		feed.close();
		write(banner, "");
	}
	/** @param {string} [why] */
	function end(why) {
		stop();
		on.over(why);
	}
	const another = button(t("tv.another"), () => end(), "tv-another");

	/** @returns {(view: ClubView) => void} */
	function clubScreen() {
		const { el, update } = clubTelevision(feed, showing.signal);
		el.append(another);
		put(el);
		return update;
	}
	/** @returns {(view: View, events: GameEvent[]) => void} */
	function tableScreen() {
		const [stage, only] = [tableStage(), tableTelevision(table)];
		put(h("main", "one-table", h("h1", { class: "unseen", translate: "no" }, siteName()), stage.el, another));
		function tick() {
			stage.show([only]);
			only.tick(feed.now());
		}
		tick();
		keepTicking(tick, showing.signal);
		return (view, events) => only.update(view, events, feed);
	}
	/** @type {((view: any, events: GameEvent[]) => void) | undefined} */
	let draw;
	const feed = new Feed(
		club ? { type: "join_club", club, watch: true, token } : { type: "join", table, screen: true, token },
		{
			view(view, events) {
				write(banner, "");
				if (view.split && view.new_club) {
					const next = { token, club: view.new_club };
					stop();
					on.moved(next);
					return show(next, ended, on);
				}
				draw ??= club ? clubScreen() : tableScreen();
				draw(view, events);
			},
			heard: (message) => message.type === "notice" && showNotice(message.text),
			lost: () => write(banner, t(feed.view ? "net.reconnecting" : "net.unreachable")),
			over(why, detail) {
				const known = club ? `clubEnding.${why === "removed" ? "no_club" : why}` : `ending.${why}`;
				end(maybe(known) ?? errorText(why, detail));
			},
		},
	);
	put(h("main", "tv-entry", logo(), h("h1", {}, t("entry.connecting")), another));
	keepScreenOn(showing.signal);
	ended.addEventListener("abort", stop);
}
