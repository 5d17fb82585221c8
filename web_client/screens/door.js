// The screens on the way in and out.
import { logo } from "../lib/art.js";
import { button, field, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { recall, remember } from "../lib/storage.js";
import { endings, errorText, words } from "../lib/words.js";

/** @typedef {{home(): void, enter(entry: Command): void, show(el: HTMLElement): void}} Doors */

/** @param {string} title @param {import("../lib/dom.js").Child[]} content */
export const door = (title, ...content) => h("main", "door", logo(), h("h1", {}, title), ...content);

/** @param {Doors} doors */
export const waitScreen = (doors) => door(words.connecting, button(words.cancel, doors.home, "bare"));

/** With no table, the name is a host's. @param {Doors} doors @param {string} [table] */
export function nameScreen(doors, table) {
	const input = h("input", {
		value: recall("name", ""),
		maxlength: 80,
		autocomplete: "nickname",
		autofocus: true,
	});
	/** @param {boolean} watch */
	const go = (watch) => {
		const name = input.value.replace(/\p{Cs}/gu, "").trim();
		if (!name) return toast(errorText("bad_name"));
		remember("name", name);
		doors.enter(
			table ? { type: "join", table, name, watch } : { type: "create", name, rules: recall("rules", {}) },
		);
	};
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		go(false);
	};
	const submit = h("button", "button main", table ? words.sitDown : words.newTable);
	return door(
		table ? words.invited : words.withFriends,
		h("form", { class: "stack", onsubmit }, field(words.yourName, input), submit),
		table && button(words.justWatch, () => go(true), "bare"),
		button(words.home, doors.home, "bare"),
	);
}

/** @param {Doors} doors @param {string} why @param {string} detail @param {string} table */
export function ending(doors, why, detail, table) {
	if (why === "bad_name") {
		toast(errorText(why));
		return nameScreen(doors, table);
	}
	const [title, text = errorText(why, detail)] = endings[why] ?? endings.other;
	const again = why === "away" || why === "lost_seat";
	return door(
		title,
		h("p", "quiet", text),
		button(
			again ? words.sitDown : words.newTable,
			() => doors.show(nameScreen(doors, again ? table : "")),
			"main",
		),
		button(words.home, doors.home, "bare"),
	);
}
