// A finished round, drawn by the table's own parts from views that the server worked out.
import { icon, iconButton, smallCard } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, fill, h, refresh, set, write } from "../lib/dom.js";
import { showFairness } from "../dialogs/guide.js";
import { invitation } from "../table/invite.js";
import { merge } from "../net/merge.js";
import { announce } from "../lib/notices.js";
import { withAllRules } from "../table/rules.js";
import { felt } from "../table/felt.js";
import { motion } from "../table/motion.js";
import { story } from "../table/narration.js";
import { isolated, say, words } from "../lib/words.js";
import { ending } from "./door.js";

const PACE_MS = 1100;

/** @param {import("./door.js").Doors} doors @param {string} id @returns {Promise<Part | HTMLElement>} */
export async function replayScreen(doors, id) {
	const query = `?id=${encodeURIComponent(id)}`;
	const reply = await fetch(`api/replay/views${query}`).catch(() => undefined);
	if (!reply?.ok) return ending(doors, reply?.status === 404 ? "no_replay" : "", words.failed, "");
	const { first, patches, seed, link = new URL(`?replay=${id}`, location.href).href } = await reply.json();
	/** @type {{view: View, hands: Record<string, string[]>}[]} */
	const frames = [first];
	for (const { diff } of patches) frames.push(merge(frames.at(-1), diff));

	const labels = words.replayControls;
	let at = 0;
	let due = 0; // when the next move plays by itself, or 0 while paused
	const middle = felt(() => {});
	const hands = h("ul", { class: "hands", tabindex: 0, "aria-label": words.players });
	const told = h("p", "log");
	const slider = h("input", {
		type: "range",
		max: patches.length,
		"aria-label": labels.move,
		oninput: () => step(+slider.value - at),
	});
	const toggle = iconButton("play", labels.play, () => {
		if (!due && at === patches.length) go(0);
		run(due ? 0 : 1);
	});
	const el = h(
		"main",
		"table replay",
		h(
			"div",
			"bar",
			iconButton("close", words.home, doors.home),
			h("h1", {}, words.replay),
			button(
				h("u", {}, say.sealed(first.view.commitment)),
				() => showFairness(first.view.commitment, seed),
				"bare",
			),
			iconButton("link", labels.link, () => dialog(labels.link, invitation(link))),
			h(
				"a",
				{ class: "button bare", href: `api/replay${query}`, download: "", "aria-label": labels.save },
				icon("save"),
			),
		),
		middle.el,
		h("div", "status", told),
		hands,
		middle.near,
		h(
			"div",
			"actions",
			iconButton("back", labels.back, () => step(-1)),
			toggle,
			iconButton("next", labels.next, () => step(1)),
			slider,
		),
	);
	const animate = motion(el);

	/** @param {number} when */
	function run(when) {
		due = when;
		fill(
			set(toggle, { "aria-label": due ? labels.pause : labels.play, title: null }),
			icon(due ? "pause" : "play"),
		);
	}

	/** @param {number} moves */
	function step(moves) {
		run(0);
		go(Math.max(0, Math.min(patches.length, at + moves)));
	}

	/** @param {number} to */
	function go(to) {
		const view = withAllRules(frames[to].view);
		const held = frames[to].hands;
		/** @type {GameEvent[]} */
		const events = patches[to - 1]?.events ?? [];
		const showMotion = animate(view, to === at + 1 ? events : []);
		const winner = events.find(({ type }) => type === "ended")?.winner;
		at = to;
		el.dataset.color = view.color;
		middle.update(view);
		refresh(hands, [held, view.turn], () =>
			Object.entries(held).map(([seat, cards]) =>
				h(
					"li",
					{ "aria-current": +seat === view.turn },
					h("bdi", "name", view.seats[seat].name),
					h("span", {}, ...cards.map(smallCard)),
				),
			),
		);
		const place = say.moveOf(at, patches.length);
		const won = winner === undefined ? "" : say.won(isolated(view.seats[winner].name));
		write(told, [`${place}.`, ...story(view, events), won].join(" "));
		set(slider, { "aria-valuetext": place }).value = `${at}`;
		announce(told.textContent ?? "");
		showMotion();
	}

	go(0);
	return {
		el,
		update() {},
		keys: {
			arrowleft: () => step(-1),
			arrowright: () => step(1),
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
