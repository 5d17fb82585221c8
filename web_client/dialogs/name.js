// Choosing a name, which the server may refuse.
import { dialog } from "../lib/dialog.js";
import { field, form, h, textIn, write } from "../lib/dom.js";
import { nameProblem } from "../lib/names.js";
import { toast } from "../lib/notices.js";
import { change, chosenName, myName, onChange, saving } from "../lib/player.js";
import { t } from "../lib/words.js";
import { request } from "../net/request.js";

/** @param {string} name @returns {Promise<string>} why it is refused, if it is */
async function takeName(name) {
	if (nameProblem(name)) return nameProblem(name);
	if (name === chosenName()) return "";
	const { command, done } = saving();
	try {
		done((await request({ ...command, name })).profile);
	} catch (error) {
		const { cause, message } = /** @type {Error} */ (error);
		if (cause) return message;
		change("name", name); // with no answer, it waits like any other change
	}
	return "";
}

/**
 * With a button it waits for that; with none it saves on leaving the field.
 * @param {{label?: string, saved?: () => void, until?: AbortSignal}} options
 */
export function nameForm({ label, saved, until }) {
	const problem = h("p", { id: "name-problem", class: "problem", role: "alert" });
	let shown = chosenName();
	const input = h("input", {
		value: shown,
		placeholder: myName(),
		autocomplete: "nickname",
		dir: "auto",
		"aria-describedby": problem.id,
		onchange: () => label || save(),
	});
	/** @type {string | undefined} Enter both changes the field and submits the form */
	let sending;
	async function save() {
		const name = textIn(input);
		if (name === sending) return;
		sending = name;
		const refusal = await takeName(name);
		if (name !== sending) return;
		sending = undefined;
		write(problem, refusal);
		input.setAttribute("aria-invalid", `${!!refusal}`);
		if (refusal && !input.closest("dialog")?.open) toast(refusal);
		if (!refusal && input.isConnected) saved?.();
	}
	function follow() {
		if (input.value === shown && shown !== chosenName()) input.value = chosenName();
		shown = chosenName();
	}
	if (until) onChange(follow, until);
	return form(save, field(t("entry.yourName"), input), problem, !!label && h("button", "button main", label));
}

/** @param {() => void} saved */
export function askName(saved) {
	const el = dialog(t("open.find"), nameForm({ label: t("home.join"), saved }));
	el.querySelector("input")?.focus();
}
