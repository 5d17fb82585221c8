// Reactions at the table: the tray that sends them, and how they are shown at the seats.
import { icon, iconButton } from "../lib/art.js";
import { button, h, patch, set } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { focusAlong } from "../lib/keys.js";
import { still } from "../lib/looks.js";
import { t } from "../lib/words.js";

/** @type {Wire.React["emoji"][]} */
export const REACTIONS = ["👍", "😂", "😮", "😭", "😈", "🎉"];
const FLIGHT_MS = 650;

/** It lies on the felt, so the hand and the clock stay in sight. @param {Session} session */
export function reactionTray(session) {
	/** @type {number | undefined} the seat that the next one is aimed at */
	let aim;
	const opener = iconButton("smile", t("react.open"), () => (tray.hidden ? open() : close()));
	const target = h("button", { type: "button", class: "button aim", onclick: aimAtTheNext });
	const choices = REACTIONS.map((emoji) => button(emoji, () => send(emoji)));
	const tray = h(
		"div",
		{ class: "reactions", role: "group", "aria-label": t("react.open"), hidden: true },
		...choices,
		target,
	);
	const el = h("div", "reacting", tray, set(opener, { "aria-expanded": false }));

	const others = () =>
		Object.keys(session.view?.seats ?? {})
			.map(Number)
			.filter((seat) => seat !== session.view?.you);

	function draw() {
		const who = session.view?.seats[aim ?? -1];
		if (!who) aim = undefined;
		patch(target, who ? portrait(who) : icon("people"));
		set(target, { "aria-label": who ? t("react.to", { name: who.name }) : t("react.toAll") });
		set(opener, { "aria-expanded": !tray.hidden });
	}

	/** @param {number} [seat] */
	function open(seat) {
		if (el.hidden) return;
		[aim, tray.hidden] = [seat, false];
		draw();
		choices[0].focus();
	}

	function close() {
		if (tray.contains(document.activeElement)) opener.focus();
		tray.hidden = true;
		draw();
	}

	function aimAtTheNext() {
		aim = others()[others().indexOf(aim ?? -1) + 1];
		draw();
	}

	/** @param {Wire.React["emoji"]} emoji */
	function send(emoji) {
		session.send({ type: "react", emoji, to: aim });
		close();
	}

	return {
		el,
		open,
		close,
		isOpen: () => !tray.hidden,
		/** @param {number} way */
		choose: (way) => focusAlong(tray, way),
		/** A tap on someone else's face aims at them, and one anywhere else puts the tray away. @param {Element} tapped */
		follow(tapped, seat = -1) {
			if (others().includes(seat)) open(seat);
			else if (!tray.hidden && !el.contains(tapped) && tapped.isConnected) close();
		},
		/** @param {View} view */
		update(view) {
			el.hidden = !!view.result || nobodyElse(view);
			if (el.hidden) tray.hidden = true;
			if (!tray.hidden) draw();
		},
	};
}

/** @param {View} view */
export const nobodyElse = ({ seats, you, guests }) =>
	!guests && Object.entries(seats).every(([seat, who]) => who.bot || +seat === you);

/**
 * Show a reaction at its sender's seat. One that is aimed flies to its target.
 * @param {string} emoji @param {import("./seat.js").Plate | undefined} from @param {import("./seat.js").Plate} [to]
 */
export function showReaction(emoji, from, to) {
	if (!to || to === from) return from?.say(emoji, true);
	if (still()) return (from ?? to).say(from ? `${emoji} → ${to.el.getAttribute("aria-label")}` : emoji);
	const centre = (/** @type {Element} */ el) => {
		const { x, y, width, height } = (el.querySelector(".head") ?? el).getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	};
	const table = /** @type {HTMLElement} */ (to.el.closest("main"));
	const [[x0, y0], [x1, y1]] = [centre(from?.el ?? table.firstElementChild ?? table), centre(to.el)];
	const at = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ size) =>
		`translate(${x}px, ${y}px) translate(-50%, -50%) scale(${size})`;
	const flying = h("span", { class: "reaction flying", "aria-hidden": true }, emoji);
	table.append(flying);
	const path = [
		{ transform: at(x0, y0, 0.5), easing: "ease-in" },
		{ transform: at((x0 + x1) / 2, (y0 + y1) / 2 - 30, 1.3), offset: 0.15, easing: "ease-out" },
		{ transform: at(x1, y1, 1.5), offset: 0.3 },
		{ transform: at(x1, y1, 1.1), offset: 0.38 },
		{ transform: at(x1, y1, 1.1), opacity: 1, offset: 0.9 },
		{ transform: at(x1, y1, 0.8), opacity: 0 },
	];
	flying.animate(path, FLIGHT_MS / 0.3).onfinish = () => flying.remove();
}
