// The game in words, for the log and for screen readers.
import { cardName, maybe, t } from "../lib/words.js";
import { advice, cardsPlayed } from "./advice.js";
import { catchable } from "./moves.js";
import { decided } from "./tally.js";

/** @param {string[]} before @param {string[]} now */
const added = (before, now) =>
	now.filter((card, i) => i - now.indexOf(card) >= before.filter((c) => c === card).length);

/** The seat that is called "you". On a shared device everyone is called by name. @param {View} view */
export const addressed = ({ you, covered }) => (covered === undefined ? you : undefined);

/** Which of the catalogue's events this is. @param {GameEvent} event */
function kindOf({ type, color, why, count, direction, guilty, waits }) {
	if (type === "play") return color ? "wild" : "play";
	if (type === "took" && why === "draw") return count ? "drew" : "noCard";
	if (type === "took" && why === "missed_call") return "missedCall";
	if (type === "reversed") return direction > 0 ? "clockwise" : "anticlockwise";
	if (type === "challenged") return guilty ? "challengeWon" : "challengeLost";
	if (type === "left" && why === "replaced" && waits) return "sitsOut";
	return type === "left" && why === "removed" ? "removed" : type;
}

/** @param {GameEvent} event @param {View} view */
function eventText(event, view) {
	const [{ seats }, you] = [view, addressed(view)];
	const { target, card, color, count } = event;
	const seat = event.seat ?? event.lead;
	const slots = {
		name: event.name ?? seats[seat]?.name,
		other: seats[target]?.name,
		card: card && cardsPlayed(card, event.also),
		color: color && t(`color.${color}`),
		count,
	};
	const key = `event.${kindOf(event)}`;
	return (
		maybe(`${key}.${you === undefined ? "" : seat === you ? "you" : target === you ? "toYou" : ""}`, slots) ??
		maybe(key, slots)
	);
}

/** Tell these events, but not that bots filled the empty seats at a deal. @param {View} view @param {GameEvent[]} events */
export function story(view, events) {
	const dealt = events.some(({ type }) => type === "dealt");
	return events
		.filter(({ type, seat }) => !(dealt && type === "sat" && view.seats[seat]?.bot))
		.flatMap((event) => eventText(event, view) ?? []);
}

/**
 * Make a function that is given each view, and tells what last happened. If the game has moved on
 * with no events, as it does while the connection is down, that is no longer known.
 * @param {GameEvent[]} [told] what it says until something happens
 */
export function lastMove(told = []) {
	/** @type {number | undefined} */
	let step;
	/** @param {View} view @param {GameEvent[]} events */
	return (view, events) => {
		const lines = story(view, events);
		if (lines.length || (!events.length && view.step !== (step ?? view.step))) told = events;
		step = view.step;
		return told === events ? lines : story(view, told);
	};
}

/** @param {Pick<View, "top" | "color">} view */
export const topCard = ({ top = "", color }) =>
	t("table.top", { card: cardName(top), color: t(color ? `color.${color}` : "table.anyColor") });

/** @param {View} view */
const canJumpIn = ({ turn, you, playable }) => turn !== you && !!playable;

/** Which round this is, and what ends the match. @param {View} view */
export function roundText({ round, ends_at, rules: { target, match_seconds } }) {
	if (!target) return t("table.oneRound");
	return t(ends_at || match_seconds ? "table.timedRound" : "table.round", { round, target: +target });
}

/** What is being waited for. @param {View} view */
export function prompt(view) {
	if (view.cut_off) return t("prompt.cutOff");
	if (view.held_until) return t("prompt.pausedBy", { name: view.seats[view.held_by ?? -1]?.name });
	if (view.paused || view.held) return t(view.held ? "prompt.held" : "prompt.paused");
	if (view.turn === undefined) return "";
	if (view.call_by) return t("prompt.callNow");
	if (canJumpIn(view)) return t("prompt.jumpNow");
	if (view.turn !== view.you || view.covered) return t("prompt.turnOf", { name: view.seats[view.turn].name });
	if (view.penalty) return t(view.playable ? "prompt.stack" : "prompt.take", { count: view.penalty });
	if (view.drawn) return t(view.can?.includes("keep") ? "prompt.playOrKeep" : "prompt.playIt");
	return t(view.playable ? "prompt.yourTurn" : "prompt.mustDraw");
}

/** A newcomer may have the winner's seat by now. @param {Pick<Result, "winner" | "winners" | "names" | "final" | "places" | "time_up" | "no_winner" | "stood_in">} result @param {View} view */
export function verdict(result, view) {
	const [{ seats }, you = -1] = [view, addressed(view)];
	const { winner, winners, names, final, places } = result;
	if (!decided(result)) return t(`noWinner.${result.no_winner ?? "too_few"}`);
	const key = final && !(view.daily || view.challenge) ? "result.match" : "result.round";
	const first = places
		? Object.keys(places)
				.filter((seat) => places[seat] === 1)
				.map(Number)
		: (winners ?? (winner === undefined ? [] : [winner]));
	if (!first.length) return t("result.tie");
	const side = first.filter((seat) => !(final && result.stood_in?.includes(seat)));
	if (!side.length) return t("noWinner.stood_in", { names: first.map((seat) => names[seat]) });
	const partners = side.length === 2 && (!!winners || seats[side[0]]?.team !== undefined);
	if (side.length > 1 && !partners) return t("result.shared", { names: side.map((seat) => names[seat]) });
	const mine = side.includes(you) && names[you] === seats[you].name;
	const [name, other] = side.filter((seat) => !mine || seat !== you).map((seat) => names[seat]);
	if (partners) return t(mine ? `${key}.we` : `${key}.team`, { name, other });
	return t(mine ? `${key}.you` : key, { name });
}

/** @param {View | undefined} last @param {View} view @param {GameEvent[]} events */
export function narrate(last, view, events) {
	const { hand = [], playable, you, result } = view;
	const lines = story(view, events);
	const newStep = view.step !== last?.step;
	if (view.hand && events.some(({ type, seat, count }) => type === "took" && seat === you && count))
		lines.push(t("spoken.newCards", { cards: added(last?.hand ?? [], hand).map(cardName) }));
	const swapped = events.some(
		(e) => e.type === "rotated" || (e.type === "swapped" && [e.seat, e.target].includes(you ?? -1)),
	);
	if (swapped && view.hand) lines.push(t("spoken.newHand", { cards: hand.map(cardName) }));
	if (newStep && canJumpIn(view)) lines.push(t("prompt.jumpNow"));
	if (view.hint?.step !== last?.hint?.step) lines.push(advice(view));
	if (view.call_by && !last?.call_by) lines.unshift(t("prompt.callNow"));
	if (view.can?.includes("catch") && !last?.can?.includes("catch"))
		lines.unshift(t("spoken.canCatch", { name: view.seats[catchable(view)].name }));
	if (result && result.id !== last?.result?.id) lines.push(verdict(result, view));
	if (newStep && you !== undefined && view.turn === you) {
		lines.push(`${prompt(view)}.`, topCard(view));
		if (playable) lines.push(t("spoken.playable", { count: playable.length }));
		if (view.companions) lines.push(t("spoken.together"));
	}
	return lines.join(" ").trim();
}
