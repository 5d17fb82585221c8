// What this browser remembers. The number in each key is the version of its format.
const PREFIX = "four-colors.1.";

/** What storage would not take. It rides in the history entry, which survives a reload. */
const unstored = { ...history.state };

/** @param {() => Storage} storage */
function jsonStorage(storage, label = "") {
	return {
		/**
		 * Anything missing, damaged or of the wrong kind gives the fallback.
		 * @template T @param {string} name @param {T} fallback @returns {T}
		 */
		recall(name, fallback) {
			let value;
			try {
				value = unstored[label + name] ?? JSON.parse(storage().getItem(PREFIX + name) ?? "null");
			} catch {
				return fallback;
			}
			return value?.constructor === Object(fallback).constructor ? value : fallback;
		},
		/** @param {string} name @param {unknown} value */
		remember(name, value) {
			try {
				if (value === undefined) storage().removeItem(PREFIX + name);
				else storage().setItem(PREFIX + name, JSON.stringify(value));
			} catch {
				unstored[label + name] = value;
				history.replaceState({ ...history.state, ...unstored }, "");
			}
		},
	};
}

export const tab = jsonStorage(() => sessionStorage, "tab.");

/** A second person at this browser keeps everything of theirs in their own tab. */
export const borrowed = tab.recall("borrowed", false);

export const { recall, remember } = borrowed ? tab : jsonStorage(() => localStorage);
