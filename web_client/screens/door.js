// The screens on the way in and out.
import { logo } from "../lib/art.js";
import { button, field, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { recall, remember } from "../lib/storage.js";
import { errorText, maybe, t } from "../lib/words.js";

/** @param {string} title @param {import("../lib/dom.js").Child[]} content */
export const door = (title, ...content) => h("main", "door", logo(), h("h1", {}, title), ...content);

/** @param {App} app */
export const waitScreen = (app) => door(t("door.connecting"), button(t("cancel"), app.home, "bare"));

/** With no table, the name is a host's. @param {App} app @param {string} [table] */
export function nameScreen(app, table) {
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
		app.enter(
			table ? { type: "join", table, name, watch } : { type: "create", name, rules: recall("rules", {}) },
		);
	};
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		go(false);
	};
	const submit = h("button", "button main", table ? t("door.sitDown") : t("door.newTable"));
	return door(
		table ? t("door.invited") : t("home.withFriends"),
		h("form", { class: "stack", onsubmit }, field(t("door.yourName"), input), submit),
		table && button(t("door.justWatch"), () => go(true), "bare"),
		button(t("home"), app.home, "bare"),
	);
}

/** @param {App} app @param {string} why @param {string} detail @param {string} table */
export function ending(app, why, detail, table) {
	if (why === "bad_name") {
		toast(errorText(why));
		return nameScreen(app, table);
	}
	const title = maybe(`ending.${why}`) ?? t("ending.other");
	const text = maybe(`ending.${why}.text`) ?? errorText(why, detail);
	const again = why === "away" || why === "lost_seat";
	return door(
		title,
		h("p", "quiet", text),
		button(
			again ? t("door.sitDown") : t("door.newTable"),
			() => app.show(nameScreen(app, again ? table : "")),
			"main",
		),
		button(t("home"), app.home, "bare"),
	);
}
