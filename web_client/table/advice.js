// A hint, and the reason for a move, in words.
import { cardName, maybe, t } from "../lib/words.js";
import { catchable } from "./moves.js";

// A hint that an earlier release stored does not say whom or what it means.
const UNKNOWN = "\0";

/** @param {Wire.Hint | Wire.Lesson} about @param {(seat: number) => string} nameOf */
export function reason({ why, about_card, about_seat }, nameOf) {
	const text = maybe(`why.${why}`, {
		card: about_card ? cardName(about_card) : UNKNOWN,
		name: typeof about_seat === "number" ? nameOf(about_seat) : UNKNOWN,
	});
	return text && !text.includes(UNKNOWN) ? text : t("why.better");
}

/** What a play puts down, in words. @param {string} card @param {string[]} [also] */
export function cardsPlayed(card, also) {
	const names = [card, ...(also ?? [])].map(cardName);
	return also ? t("together.cards", { cards: names.slice(0, -1), card: names.at(-1) }) : names[0];
}

/** @param {View} view */
export function advice(view) {
	const { hint, seats, can } = view;
	if (!hint) return "";
	const { color, target } = hint;
	const card = hint.card && cardsPlayed(hint.card, hint.also);
	let move = maybe(`hint.${hint.move}`, { card });
	if (color) move = t("hint.color", { card, color: t(`color.${color}`) });
	if (target !== undefined) move = t("hint.target", { card, name: seats[target].name });
	return [
		can?.includes("catch") && t("hint.catch", { name: seats[catchable(view)].name }),
		card && !hint.also && can?.includes("call") && t("hint.call"),
		move,
		reason(hint, (seat) => seats[seat]?.name),
	]
		.filter(Boolean)
		.join(" ");
}
