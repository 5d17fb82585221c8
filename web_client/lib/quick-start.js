// The games that begin with one tap.
import { lazy } from "./lazy.js";
import { chosenName, myName, recordAgainst, setting } from "./player.js";
import { textsOf } from "./words.js";

export const CAST = ["Dot", "Pip", "Zig"];

/** The bots that Play now deals in. */
export function opponents() {
	const level = /** @type {Level} */ (setting("level") in textsOf("level") ? setting("level") : "normal");
	const fewer = !setting("soloRules").teams && [1, 2].find((count) => count === +setting("bots"));
	return /** @type {Level[]} */ (Array(fewer || 3).fill(level));
}

/** The level above the chosen one, if the player has outgrown that. */
export function nextLevel() {
	const [level] = opponents();
	if (level !== "hard" && recordAgainst(level).outgrown) return level === "easy" ? "normal" : "hard";
}

/** @param {App} app */
export const playNow = (app) =>
	app.enter({ type: "create", name: myName(), rules: setting("soloRules"), bots: opponents() });

/** Strangers need a name to tell each other apart. @param {App} app */
export function findTable(app) {
	const find = () => app.enter({ type: "find_table", name: myName() });
	if (chosenName()) return find();
	lazy(
		() => import("../dialogs/name.js"),
		({ askName }) => askName(find),
	)();
}
