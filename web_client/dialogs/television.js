// How to put a table or a club on a television.
import { dialog, whileOpen } from "../lib/dialog.js";
import { button, fill, h } from "../lib/dom.js";
import { token } from "../lib/player.js";
import { errorText, t } from "../lib/words.js";
import { entryAgain } from "../net/session.js";
import { Feed } from "../tv/feed.js";
import { invitation } from "./invite.js";

/** @param {Session} session */
export function openTelevision({ link, table, view }) {
	const address = new URL("tv", link).href.replace(/^http:\/\//, "");
	const code = h("div", { class: "stack", role: "status" }, t("loading"));
	const el = dialog(
		t("menu.television"),
		h("p", {}, t("tv.open")),
		h("b", { class: "code", translate: "no", dir: "ltr" }, address),
		code,
		h("p", "quiet", t("tv.sets")),
		invitation(t("screen.title"), `${link}&screen`),
	);
	el.querySelector(".main")?.classList.remove("main"); // the code is the next step, not the link
	let renewal = 0;
	let screens = Infinity;
	const offer = () => feed.send({ type: "offer_screen" });

	/** A code works once, so it goes when a screen arrives. */
	function putCodeAway() {
		clearTimeout(renewal);
		fill(code, h("p", {}, t("tv.showing")), button(t("tv.newCode"), askAgain));
	}
	function askAgain() {
		el.querySelector("button")?.focus(); // the button that has the focus is about to go
		offer();
	}
	const feed = new Feed(
		{ ...entryAgain(/** @type {View} */ (view), table), token: token() },
		{
			view({ screens: now = 0 }) {
				if (now > screens) putCodeAway();
				screens = now;
			},
			heard(message) {
				if (message.type === "welcome") offer();
				if (message.type !== "move_code") return;
				fill(
					code,
					h("p", {}, t("tv.type")),
					h("b", { class: "code short-code", translate: "no", dir: "ltr" }, message.code),
				);
				clearTimeout(renewal);
				renewal = setTimeout(offer, message.until - feed.now());
			},
			over: (why, detail) => fill(code, errorText(why, detail)),
		},
	);
	whileOpen(el).addEventListener("abort", () => {
		clearTimeout(renewal);
		feed.close();
	});
}
