// What the page says above any screen: passing notes, the connection, and lines for screen readers.

import { iconButton } from "./art.js";
import { fill, h, write } from "./dom.js";
import { device } from "./storage.js";
import { t } from "./words.js";

const toastEl = h("p", { class: "toast", role: "status" });
const bannerEl = h("p", { class: "banner", role: "alert" });
const spoken = h("div", { class: "unseen", role: "log" });
const noticeEl = h("div", { class: "from-operator", role: "alert" });
const notices = h("div", "notices", noticeEl, bannerEl, toastEl, spoken);
let timer = 0;

// Screens leave room for the operator's notice, and dialogs for the banner too.
const sizes = new ResizeObserver(() => {
	const [notice, banner] = [noticeEl.offsetHeight, bannerEl.offsetHeight];
	const { style, classList } = document.documentElement;
	requestAnimationFrame(() => {
		style.setProperty("--notice", `${notice}px`);
		style.setProperty("--above-dialog", `${notice + banner}px`);
		classList.toggle("with-notice", notice > 0);
	});
});
for (const el of [noticeEl, bannerEl]) sizes.observe(el);

/** An open dialog makes the rest of the page silent, so the notices go with it. */
export function placeNotices() {
	([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(notices);
}

/** @param {string} text */
export function toast(text) {
	fill(toastEl, text);
	clearTimeout(timer);
	timer = setTimeout(() => fill(toastEl), 2500 + 30 * text.length);
}

/** @type {unknown} */
let lastNotice = null;

/**
 * Show the operator's words until they are put away. The server repeats a notice to every page that
 * opens, so the browser remembers which one was closed.
 * @param {Pick<Wire.Notice, "text" | "id">} notice
 */
export function showNotice({ text, id }) {
	if (id === lastNotice || (id && id === device.recall("closedNotice", ""))) return;
	lastNotice = id;
	function close() {
		device.remember("closedNotice", id);
		fill(noticeEl);
	}
	fill(noticeEl, h("p", { dir: "auto" }, text), iconButton("close", t("close"), close));
}

/** @param {string} text */
export const banner = (text) => write(bannerEl, text);

/** What a screen reader was told may name cards, which the next player must not find. */
export const forgetAnnouncements = () => fill(spoken);

/** @param {string} text */
export function announce(text) {
	if (text) spoken.append(h("p", {}, text));
	if (spoken.childElementCount > 8) spoken.firstChild?.remove();
}
