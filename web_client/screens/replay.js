// A finished round, drawn by the table's own parts from views that the server worked out.

import { openFairness } from "../dialogs/index.js";
import { invitation } from "../dialogs/invite.js";
import { showRules } from "../dialogs/rules.js";
import { icon, smallCard } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { fill, fittedName, h, patch, set, write } from "../lib/dom.js";
import { announce } from "../lib/notices.js";
import { t } from "../lib/words.js";
import { get } from "../net/api.js";
import { merge } from "../net/merge.js";
import { felt } from "../table/felt.js";
import { motion } from "../table/motion.js";
import { story, verdict } from "../table/narration.js";
import { endingScreen, failureScreen, waitScreen } from "./entry.js";

const PACE_MS = 1100;

const rightwards = () => (document.dir === "rtl" ? -1 : 1);

/** @param {string} name @param {string} label @param {() => void} onclick */
const labelled = (name, label, onclick, kind = "bare") =>
	h("button", { type: "button", class: `button ${kind}`, onclick }, icon(name), label);

/** @param {App} app @param {string} id @param {AbortSignal} ended */
export async function openReplay(app, id, ended) {
	function retry() {
		app.show(waitScreen(app));
		openReplay(app, id, ended);
	}
	const next = await get(`replay/views?id=${id}`).then(
		(views) => replayScreen(app, views, id),
		({ cause }) => (cause === 404 ? endingScreen(app, "no_replay", "", "") : failureScreen(app, retry)),
	);
	if (!ended.aborted) app.show(next);
}

/** @param {App} app @param {any} views @param {string} [id] if the server keeps it @returns {Part} */
export function replayScreen(app, views, id) {
	const { first, patches, seed, link = new URL(`?replay=${id}`, location.href).href } = views;
	/** @type {{view: View, hands: Record<string, string[]>}[]} */
	const frames = [first];
	for (const { diff } of patches) frames.push(merge(frames.at(-1), diff));

	let at = 0;
	let due = 0; // when the next move plays by itself, or 0 while paused
	const middle = felt(() => {});
	const hands = h("ul", { class: "hands", tabindex: 0, "aria-label": t("players.title") });
	const told = h("p", "log");
	const slider = h("input", {
		type: "range",
		max: patches.length,
		"aria-label": t("replay.move"),
		oninput: () => step(+slider.value - at),
	});
	const toggle = labelled("play", t("replay.play"), () => {
		if (!due && at === patches.length) go(0);
		run(due ? 0 : 1);
	});
	const el = h(
		"main",
		"table replay",
		h(
			"div",
			"bar",
			labelled("close", t("home"), app.home),
			h("h1", {}, t("replay.title")),
			labelled("menu", t("menu.title"), showMenu),
		),
		middle.el,
		h("div", "status", told),
		hands,
		middle.near,
		h(
			"div",
			"actions",
			labelled("back", t("replay.back"), () => step(-1)),
			toggle,
			labelled("next", t("replay.next"), () => step(1)),
			slider,
		),
	);
	const animate = motion(el, middle);
	// After a click, Space still means play or pause.
	el.addEventListener(
		"click",
		({ detail }) => detail && !document.querySelector("dialog[open]") && el.focus(),
	);

	/** @param {number} when */
	function run(when) {
		due = when;
		fill(toggle, icon(due ? "pause" : "play"), due ? t("replay.pause") : t("replay.play"));
	}

	function showMenu() {
		const share = () => dialog(t("replay.link"), invitation(t("replay.title"), link));
		dialog(
			t("menu.title"),
			h(
				"div",
				"menu of-table",
				labelled("book", t("rules.title"), () => showRules(first), ""),
				labelled("lock", t("fair.title"), () => openFairness(first.view.commitment, seed), ""),
				id && labelled("link", t("replay.link"), share, ""),
				id &&
					h(
						"a",
						{ class: "button", href: `api/replay?id=${id}`, download: "" },
						icon("save"),
						t("replay.save"),
					),
			),
		);
	}

	/** @param {number} moves */
	function step(moves) {
		run(0);
		go(Math.max(0, Math.min(patches.length, at + moves)));
	}

	/** @param {number} to */
	function go(to) {
		const { view, hands: held } = frames[to];
		/** @type {GameEvent[]} */
		const events = patches[to - 1]?.events ?? [];
		const showMotion = animate(view, to === at + 1 ? events : []);
		const ended = events.find(({ type }) => type === "ended");
		const from = at;
		at = to;
		middle.update(view, to === from + 1 ? events : []);
		patch(
			hands,
			...Object.entries(held).map(([seat, cards]) =>
				h(
					"li",
					{ key: seat, "aria-current": +seat === view.turn },
					fittedName(view.seats[seat].name),
					h("span", {}, ...cards.map(smallCard)),
				),
			),
		);
		const place = at ? t("replay.moveOf", { move: at, moves: patches.length }) : t("replay.deal");
		const names = Object.fromEntries(Object.entries(view.seats).map(([seat, { name }]) => [seat, name]));
		const won = ended
			? verdict({ ...ended, names, time_up: events.some(({ type }) => type === "time_up") }, view)
			: "";
		const points = ended?.type === "ended" && ended.points ? t("result.points", { count: ended.points }) : "";
		const line = [place, ...story(view, events), won, points].join(" ");
		told.classList.toggle("last", !!ended);
		write(told, line);
		set(slider, { "aria-valuetext": place }).value = `${at}`;
		announce(line);
		showMotion();
	}

	step(Math.trunc(Number(new URLSearchParams(location.search).get("move"))) || 0);
	return {
		el,
		update() {},
		keys: {
			arrowleft: () => step(-rightwards()),
			arrowright: () => step(rightwards()),
			home: () => step(-at),
			end: () => step(patches.length),
			enter: () => toggle.click(),
		},
		tick(now) {
			if (!due || now < due) return;
			go(at + 1);
			due = now + PACE_MS;
			if (at === patches.length) run(0);
		},
	};
}
