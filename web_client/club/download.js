import { h } from "../lib/dom.js";

/** @param {string} name @param {Blob} content */
export function download(name, content) {
	const href = URL.createObjectURL(content);
	h("a", { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60000);
}
