import { iconButton } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, field, h } from "../lib/dom.js";
import { announce, toast } from "../lib/notices.js";
import { recall, remember } from "../lib/storage.js";
import { t } from "../lib/words.js";

/** @type {Wire.React["emoji"][]} */
const REACTIONS = ["👍", "😂", "😮", "😭", "😈", "🎉"];

/** @typedef {ReturnType<typeof tableTalk>} Chat */

/** @param {import("../net/session.js").Session} session */
export function tableTalk(session) {
	const lines = h("ol", { class: "lines", tabindex: 0, "aria-label": t("chat.title") });
	const input = h("input", {
		maxlength: 140,
		"aria-label": t("chat.message"),
		placeholder: t("chat.message"),
		enterkeyhint: "send",
	});
	const mute = h("input", {
		type: "checkbox",
		checked: recall("chatMuted", false),
		onchange: () => remember("chatMuted", mute.checked),
	});
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		const text = input.value.replace(/\p{Cs}/gu, "").trim();
		if (text) session.send({ type: "say", text });
	};

	function open() {
		const react = (/** @type {Wire.React["emoji"]} */ emoji) => () =>
			session.send({ type: "react", emoji }) && el.close();
		const seated = session.view?.you !== undefined;
		const el = dialog(
			t("chat.title"),
			seated && h("div", "reactions", ...REACTIONS.map((emoji) => button(emoji, react(emoji)))),
			lines,
			seated && h("form", { class: "inline", onsubmit }, input, h("button", "button", t("chat.send"))),
			field(t("chat.mute"), mute, "tick"),
		);
		opener.classList.remove("unread");
		lines.scrollTop = lines.scrollHeight;
	}

	const opener = iconButton("chat", t("chat.title"), open);
	/** @param {GameEvent} event */
	const isTalk = (event) => event.type === "said" || event.type === "reacted";
	return {
		button: opener,
		/** Takes in any talk, and gives back the events that this player wants. @param {View} view @param {GameEvent[]} events */
		hear(view, events) {
			const wanted = events.filter((event) => !isTalk(event) || !mute.checked || event.seat === view.you);
			for (const { seat, text, type } of wanted.filter(isTalk)) {
				const { name } = view.seats[seat];
				const mine = seat === view.you;
				// The field empties only once the line has arrived, so a refused one is not lost.
				if (mine && type === "said") input.value = "";
				lines.append(h("li", {}, h("bdi", "name", name), " ", h("bdi", {}, text)));
				if (lines.childElementCount > 50) lines.firstChild?.remove();
				lines.scrollTop = lines.scrollHeight;
				if (!mine && !lines.isConnected && type === "said") opener.classList.add("unread");
				(view.phase === "lobby" && !lines.isConnected ? toast : announce)(t("chat.line", { name, text }));
			}
			return wanted;
		},
	};
}
