// What this device remembers. The number in each key is the version of its format.
const PREFIX = "four-colors.1.";

/** What storage would not take. It rides in the history entry, which survives a reload. */
const unstored = { ...history.state };

/**
 * Anything missing, damaged or of the wrong kind gives the fallback.
 * @template T @param {string} name @param {T} fallback @returns {T}
 */
export function recall(name, fallback) {
	let value;
	try {
		value = unstored[name] ?? JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
	} catch {
		return fallback;
	}
	return value?.constructor === Object(fallback).constructor ? value : fallback;
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
	try {
		localStorage.setItem(PREFIX + name, JSON.stringify(value));
	} catch {
		history.replaceState(Object.assign(unstored, { [name]: value }), "");
	}
}
