// Lending the tab from a place where its player may be in a match.
import { ask } from "../lib/dialog.js";
import { myName, switchPlayer } from "../lib/player.js";
import { borrowed } from "../lib/storage.js";

/** A tab that is lent already is given back, which has a question of its own. */
export function askToSwitchPlayer() {
	if (borrowed) switchPlayer();
	else ask("lend", switchPlayer, { name: myName() });
}
