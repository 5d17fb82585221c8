// What this browser remembers. The number in each key is the version of its format.
const PREFIX = "four-colors.1.";

/** What storage would not take. It rides in the history entry, which survives a reload. */
const unstored = { ...history.state };

/**
 * Release 1.0 kept one `game`, which becomes the list `games`. The old key goes last, so a run that
 * is cut off, or that storage refuses, is done again at the next load.
 * @param {Storage} storage
 */
function migrate(storage) {
	const game = storage.getItem(`${PREFIX}game`);
	if (game === null) return;
	if (storage.getItem(`${PREFIX}games`) === null) storage.setItem(`${PREFIX}games`, `[${game}]`);
	storage.removeItem(`${PREFIX}game`);
}

/** @param {() => Storage} storage */
function jsonStorage(storage, label = "") {
	try {
		migrate(storage());
	} catch {} // storage is blocked or full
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
