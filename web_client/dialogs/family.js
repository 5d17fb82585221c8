// The players on this device: adding one, choosing one, and choosing who plays at a table or in a club.
import { ask, closeDialogs, dialog, liveDialog, redrawDialogs } from "../lib/dialog.js";
import { button, field, form, h, textIn, toggle, write } from "../lib/dom.js";
import { FACE_COUNT } from "../lib/faces.js";
import { nameProblem } from "../lib/names.js";
import { toast } from "../lib/notices.js";
import {
	createPlayer,
	forget,
	freeSlot,
	playerIn,
	players,
	saving,
	switchPlayer,
	token,
} from "../lib/player.js";
import { asPlayer, currentSlot, device, SLOTS } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { takeOff } from "../net/player-sync.js";
import { request } from "../net/request.js";
import { whoPlays } from "../screens/who-plays.js";
import { usesCover } from "../table/passing.js";
import { faceChoice } from "./face-choice.js";

/** Ask for a new player's name and face. @param {(slot: number) => void} added */
export function addPlayer(added) {
	if (freeSlot() === undefined) return toast(t("family.full", { most: SLOTS.length }));
	const taken = players().map((slot) => playerIn(slot).face % FACE_COUNT);
	const spare = [...Array(FACE_COUNT).keys()].filter((one) => !taken.includes(one));
	let face = spare[Math.floor(Math.random() * spare.length)];
	const input = h("input", { maxlength: 80, autocomplete: "off", dir: "auto" });
	const problem = h("p", { class: "problem", role: "alert" });
	let sending = false;

	async function add() {
		const [name, slot] = [textIn(input), freeSlot()];
		if (sending || slot === undefined) return;
		if (nameProblem(name)) return write(problem, nameProblem(name));
		sending = true;
		token(); // whoever adds a player is one too, though they may have yet to play
		createPlayer(slot, name, face);
		const { command, done } = asPlayer(slot, saving);
		try {
			done((await request(command)).profile);
		} catch (error) {
			// With no answer the player stays, and is saved when they first sit down.
			const { cause, message } = /** @type {Error} */ (error);
			if (cause) {
				forget(slot);
				sending = false;
				return write(problem, message);
			}
		}
		el.close();
		added(slot);
	}

	const el = dialog(
		t("family.add"),
		form(
			add,
			field(t("family.name"), input),
			faceChoice(face, (chosen) => (face = chosen), []),
			problem,
			h("button", "button main", t("family.addYes")),
		),
	);
	input.focus();
}

/** Become another of the device's players, or a new one. @param {() => void} then */
export function choosePlayer(then) {
	const choose = (/** @type {number} */ slot) => {
		closeDialogs();
		switchPlayer(slot);
		then();
	};
	if (players().length < 2) addPlayer(choose);
	else
		dialog(
			t("family.who"),
			whoPlays([currentSlot()], choose, () => addPlayer(choose)),
		);
}

/** Choose which of the device's players are at this table, or in this club. @param {Session} party */
export function chooseParty(party) {
	const bring = (/** @type {number} */ slot) => {
		party.bring(slot);
		redrawDialogs();
	};
	if (players().length < 2) return addPlayer(bring);

	/** @param {number} slot */
	function change(slot) {
		const inMatch = party.view?.phase === "playing" || party.view?.phase === "round_over";
		if (!party.slots.includes(slot)) bring(slot);
		else if (party.slots.length < 2) toast(t("family.last"));
		else if (inMatch) ask("leave", () => party.sendAway(slot));
		else party.sendAway(slot);
	}
	const el = liveDialog(t("family.who"), () => [
		whoPlays(party.slots, change, () => addPlayer(bring)),
		toggle(t("family.cover"), usesCover(), (on) => device.remember("cover", on)),
		button(t("ok"), () => el.close(), "main"),
	]);
}

/** @param {App} app */
export function askToTakeOff(app) {
	const go = () => {
		takeOff();
		app.home();
	};
	ask("takeOff", go, { name: playerIn(currentSlot()).name });
}
