// What this browser remembers. The number in each key is the version of its format.
const PREFIX = "four-colors.1.";

/** What storage would not take. It rides in the history entry, which survives a reload. */
const unstored = { ...history.state };

/** @param {() => Storage} storage @param {() => string} [owner] what goes before each name */
function jsonStorage(storage, label = "", owner = () => "") {
	/** Whatever is stored, unless it is damaged. @param {string} name */
	function read(name) {
		const key = owner() + name;
		try {
			return unstored[label + key] ?? JSON.parse(storage().getItem(PREFIX + key) ?? "null") ?? undefined;
		} catch {}
	}
	return {
		read,
		/**
		 * Anything missing, damaged or of the wrong kind gives the fallback.
		 * @template T @param {string} name @param {T} fallback @returns {T}
		 */
		recall(name, fallback) {
			const value = read(name);
			return value?.constructor === Object(fallback).constructor ? value : fallback;
		},
		/** @param {string} name @param {unknown} value */
		remember(name, value) {
			const key = owner() + name;
			try {
				if (value === undefined) storage().removeItem(PREFIX + key);
				else storage().setItem(PREFIX + key, JSON.stringify(value));
			} catch {
				unstored[label + key] = value;
				history.replaceState({ ...history.state, ...unstored }, "");
			}
		},
	};
}

export const tab = jsonStorage(() => sessionStorage, "tab.");

/** What belongs to the device, whoever is playing. */
export const device = jsonStorage(() => localStorage);

/** Each player on the device has a slot. The first one's keys have no mark of it. */
export const SLOTS = [0, 1, 2, 3, 4, 5, 6, 7];

// Each tab has its own player, and a new tab begins with the last that was chosen.
let slot = Math.max(0, SLOTS.indexOf(tab.recall("slot", device.recall("slot", 0))));

export const currentSlot = () => slot;

/** @param {number} chosen */
export function chooseSlot(chosen) {
	slot = chosen;
	for (const where of [tab, device]) where.remember("slot", chosen);
}

/** Do something, which must not wait, as another player on the device. @template T @param {number} other @param {() => T} action */
export function asPlayer(other, action) {
	const own = slot;
	slot = other;
	try {
		return action();
	} finally {
		slot = own;
	}
}

/** What belongs to the player. */
export const { recall, remember } = jsonStorage(
	() => localStorage,
	"",
	() => (slot ? `player${slot}.` : ""),
);
