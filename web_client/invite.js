import { button, h } from "./dom.js";
import { toast } from "./notices.js";
import { words } from "./words.js";

/** @param {import("./session.js").Session} session */
export function invitation({ link, table }) {
	const input = h("input", {
		readonly: true,
		value: link,
		"aria-label": words.link,
		onfocus: () => input.select(),
	});
	const copy = async () => {
		input.select();
		try {
			await navigator.clipboard.writeText(link);
			toast(words.copied);
		} catch {
			// Plain HTTP has no clipboard object.
			toast(document.execCommand("copy") ? words.copied : words.selected);
		}
	};
	const code = h("p", "quiet", words.code, h("b", "code", table.replace(/(.{5})(?=.)/g, "$1 ")));
	return h("div", "invite", h("div", "stack", input, h("div", "row", button(words.copy, copy)), code));
}
