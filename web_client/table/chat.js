// Chat at a table or in a club. The lines are part of the view, so they outlast a drop or a reload.

import { conductButton, isMuted } from "../dialogs/conduct.js";
import { iconButton } from "../lib/art.js";
import { dialog } from "../lib/dialog.js";
import { button, form, h, patch, set, textIn, toggle, typed, write } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { may } from "../lib/may.js";
import { announce, toast } from "../lib/notices.js";
import { change, setting } from "../lib/player.js";
import { tab } from "../lib/storage.js";
import { shortMoment, t } from "../lib/words.js";
import { myTurn } from "./cues.js";
import { REACTIONS } from "./reactions.js";

/** @param {Session} session */
export function chatPanel(session, draftName = "draft") {
	const list = h("ol", { class: "lines", tabindex: 0, "aria-label": t("chat.title") });
	const input = h("input", {
		value: tab.recall(draftName, ""),
		maxlength: 140,
		"aria-label": t("chat.message"),
		placeholder: t("chat.message"),
		enterkeyhint: "send",
		dir: "auto",
		oninput: () => setDraft(input.value),
	});
	/** @type {number | undefined} the number of the last line seen */
	let heard;
	let unconfirmed = "";
	const turn = h("p", "problem");

	/** @param {string} text */
	function setDraft(text) {
		if (input.value !== text) input.value = text;
		tab.remember(draftName, text);
	}

	/** The field is free for the next line at once, and gets this one back if it does not arrive. */
	async function say() {
		const text = textIn(input);
		if (!text) return;
		setDraft("");
		if (myTurn(session.view)) input.closest("dialog")?.close(); // their clock is running
		if (await session.send({ type: "say", text })) return;
		unconfirmed = text;
		setDraft(`${text} ${input.value}`.trim());
	}

	/** A club is told, so that the home page agrees. @param {number} [since] with none, all has been read */
	function markUnread(since) {
		if (opener.classList.contains("unread") === (since !== undefined)) return;
		opener.classList.toggle("unread", since !== undefined);
		if (session.view && "members" in session.view) session.send({ type: "mark_unread", since }, true);
	}

	const redraw = () => session.view && update(session.view);

	function open() {
		const react = (/** @type {Wire.React["emoji"]} */ emoji) => () => {
			session.send({ type: "react", emoji });
			el.close();
		};
		const mute = toggle(t("chat.mute"), setting("chatMuted"), (on) => {
			change("chatMuted", on);
			redraw();
		});
		const el = dialog(
			t("chat.title"),
			turn,
			h("div", "reactions", ...REACTIONS.map((emoji) => button(emoji, react(emoji)))),
			list,
			may(session.view, "say") &&
				set(form(say, input, h("button", "button", t("chat.send"))), { class: "inline" }),
			mute,
		);
		el.classList.add("aside");
		redraw();
		markUnread();
		list.scrollTop = list.scrollHeight;
	}

	/** @param {Wire.Line} line */
	function aimedAt({ to, to_who }) {
		const { seats = {}, guests = {} } = session.view ?? {};
		const person = Object.values(seats).find(({ id }) => id === to_who) ?? guests[to_who ?? ""];
		return (to_who ? person : seats[to ?? -1]?.bot ? seats[to ?? -1] : undefined)?.name ?? "";
	}

	/** @param {Wire.Line & {number: number}} line @param {boolean} mine */
	const row = (line, mine) =>
		h(
			"li",
			{ key: line.number },
			portrait(line),
			h(
				"p",
				{},
				typed(line.name, "name"),
				" ",
				typed(line.text),
				aimedAt(line) && h("small", "quiet", " → ", typed(aimedAt(line))),
			),
			!!line.at && h("small", "quiet", shortMoment(line.at)),
			!!line.who && !mine && conductButton(session, line.who, line.name, redraw),
		);

	/** @param {View} view */
	function update(view) {
		const {
			chat = {},
			seats = {},
			guests,
			members,
			read_until = Infinity,
			me = view.you,
		} = /** @type {View & Partial<Pick<ClubView, "members" | "read_until">>} */ (view);
		write(turn, myTurn(view) ? t("prompt.yourTurn") : "");
		const people = {
			...members,
			...guests,
			...Object.fromEntries(Object.values(seats).map((who) => [who.id, who])),
		};
		// While the chat is closed, only what has not been heard yet matters.
		const lines = Object.entries(chat)
			.filter(([number]) => list.isConnected || +number > (heard ?? -1))
			.filter(([, { who }]) => who === me || !(setting("chatMuted") || isMuted(session, who)))
			.map(([number, line]) => {
				const { name, face } = people[line.who] ?? line;
				return { ...line, name, face, number: +number };
			});
		if (list.isConnected) patch(list, ...lines.map((line) => row(line, line.who === me)));
		const missed = heard === undefined ? lines.filter(({ at = 0 }) => at > read_until) : [];
		const first = missed.find(({ who, reaction }) => who !== me && !reaction);
		if (first) markUnread(first.at);
		else if (heard === undefined && Object.values(chat).some(({ at = 0 }) => at > read_until))
			session.send({ type: "mark_unread" }, true); // it is all muted, or their own
		for (const line of lines.filter(({ number }) => number > (heard ?? Infinity))) {
			list.scrollTop = list.scrollHeight;
			if (line.who === me && line.text === unconfirmed && input.value === unconfirmed) setDraft("");
			if (line.who !== me && !list.isConnected && !line.reaction) markUnread(line.at ?? 1);
			(list.isConnected || panel.bubble(line) ? announce : toast)(
				t(aimedAt(line) ? "chat.lineTo" : "chat.line", {
					name: line.name,
					other: aimedAt(line),
					text: line.text,
				}),
			);
		}
		heard = Math.max(0, ...Object.keys(chat).map(Number));
	}

	const opener = iconButton("chat", t("chat.title"), open);
	const panel = {
		button: opener,
		update,
		/** @type {(line: Wire.Line) => boolean} shows a line at its speaker's seat, if that is in sight */
		bubble: () => false,
	};
	return panel;
}
