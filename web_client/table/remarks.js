// Now and then a bot reacts in character, with a face or a few words. It never interrupts twice running.
import { character } from "../lib/faces.js";
import { setting } from "../lib/player.js";
import { maybe } from "../lib/words.js";
import { showReaction } from "./reactions.js";

const QUIET_MS = 20000;
const ANSWER_MS = 1400;

/** @type {Record<string, Record<string, string>>} by character, and then by what has happened to it */
const FACES = {
	Dot: { hit: "😮", caught: "😭", attack: "😮", call: "🎉", teased: "😂", cheered: "🎉" },
	Pip: { hit: "😈", caught: "😮", attack: "😂", call: "😈", teased: "😈", cheered: "👍" },
	Zig: { hit: "😂", caught: "😂", attack: "😈", call: "🎉", teased: "😮", cheered: "😂" },
	Mo: { hit: "👍", caught: "😮", attack: "👍", call: "👍", teased: "👍", cheered: "👍" },
};

/** Who has cause to react, to what, and at whom. @param {GameEvent} event @param {GameEvent[]} events */
function cause({ type, seat, why, card }, events) {
	const other = (/** @type {string[]} */ ...kinds) =>
		events.find((one) => kinds.includes(one.type) && one.seat !== seat)?.seat;
	if (type === "took" && why !== "draw")
		return { seat, about: why === "penalty" ? "hit" : "caught", at: other("play", "catch") };
	if (type === "play" && card === "W4") return { seat, about: "attack", at: other("took", "penalty") };
	if (type === "called" && !events.some((one) => one.type === "ended")) return { seat, about: "call" };
}

/** A number below 12 that follows from the position, so that everyone sees the same reaction. @param {View} view @param {number} seat */
const luck = ({ commitment = "0", step }, seat) =>
	(Number.parseInt(commitment.slice(0, 6), 16) + step * 7 + seat * 5) % 12;

/** @param {import("./felt.js").Felt} felt */
export function remarks(felt) {
	let quietUntil = 0;
	/** @type {Set<string>} */
	const said = new Set();
	return {
		/** @param {View} view @param {GameEvent[]} events */
		update(view, events) {
			for (const { seat, about, at } of events.flatMap((event) => cause(event, events) ?? [])) {
				const [who, chance] = [view.seats[seat] && character(view.seats[seat]), luck(view, seat)];
				if (!who || chance > 6 || setting("chatMuted") || performance.now() < quietUntil) continue;
				quietUntil = performance.now() + QUIET_MS;
				const key = `remark.${who}.${about}`;
				if (chance % 2 || said.has(key))
					showReaction(FACES[who][about], felt.plate(seat), felt.plate(at ?? -1));
				else felt.plate(seat)?.say(maybe(key) ?? "");
				if (!(chance % 2)) said.add(key); // words wear thin sooner than faces
			}
		},
		/** A bot answers a reaction that is aimed at it. @param {View} view @param {Wire.Line} line @param {number} [from] */
		answer({ seats }, { to = -1, text }, from = -1) {
			const who = seats[to] && character(seats[to]);
			const face = who && FACES[who]["👍🎉".includes(text) ? "cheered" : "teased"];
			if (face)
				setTimeout(
					() => felt.el.isConnected && showReaction(face, felt.plate(to), felt.plate(from)),
					ANSWER_MS,
				);
		},
	};
}
