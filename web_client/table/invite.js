import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { words } from "../lib/words.js";

const THIS_COMPUTER = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** @param {string} link @param {string} [code] without one, it is only a link */
export function invitation(link, code) {
	const input = h("input", {
		readonly: true,
		value: link,
		"aria-label": code ? words.link : words.replay,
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
	const share = () => navigator.share({ title: words.title, url: link }).catch(() => {});
	return h(
		"div",
		"invite",
		code && h("img", { src: `qr.svg?link=${encodeURIComponent(link)}`, alt: words.qr }),
		code && h("p", "quiet", words.code, h("b", "code", code.replace(/(.{5})(?=.)/g, "$1 "))),
		h("div", "row", button(words.copy, copy, "main"), "share" in navigator && button(words.share, share)),
		input,
		THIS_COMPUTER.test(new URL(link).hostname) && h("p", "warning", words.localLink),
	);
}
