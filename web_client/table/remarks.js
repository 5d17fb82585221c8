// Now and then a bot says something in character. It never interrupts twice running.
import { character } from "../lib/faces.js";
import { setting } from "../lib/player.js";
import { maybe } from "../lib/words.js";

const QUIET_MS = 25000;
const CHANCE = 0.5;

/** Who has cause to speak, and of what. @param {GameEvent} event @param {GameEvent[]} events */
function cause({ type, seat, why, card }, events) {
	if (type === "took" && why !== "draw") return { seat, about: why === "penalty" ? "hit" : "caught" };
	if (type === "play" && card === "W4" && Math.random() < CHANCE) return { seat, about: "attack" };
	if (type === "called" && !events.some((other) => other.type === "ended")) return { seat, about: "call" };
}

/** @param {import("./felt.js").Felt} felt */
export function remarks(felt) {
	let quietUntil = 0;
	/** @type {Set<string>} */
	const said = new Set();
	/** @param {View} view @param {GameEvent[]} events */
	return ({ seats }, events) => {
		for (const { seat, about } of events.flatMap((event) => cause(event, events) ?? [])) {
			const key = `remark.${seats[seat] && character(seats[seat])}.${about}`;
			const text = maybe(key);
			const chance = said.has(key) ? CHANCE / 3 : CHANCE;
			if (!text || setting("chatMuted") || performance.now() < quietUntil || Math.random() > chance) continue;
			quietUntil = performance.now() + QUIET_MS;
			said.add(key);
			felt.plate(seat)?.say(text);
		}
	};
}
