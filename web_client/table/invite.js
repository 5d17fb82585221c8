import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { t } from "../lib/words.js";

const THIS_COMPUTER = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** @param {string} link @param {string} [code] without one, it is only a link */
export function invitation(link, code) {
	const input = h("input", {
		readonly: true,
		value: link,
		"aria-label": code ? t("invite.link") : t("replay.title"),
		onfocus: () => input.select(),
	});
	const copy = async () => {
		input.select();
		try {
			await navigator.clipboard.writeText(link);
			toast(t("invite.copied"));
		} catch {
			// Plain HTTP has no clipboard object.
			toast(document.execCommand("copy") ? t("invite.copied") : t("invite.selected"));
		}
	};
	const share = () => navigator.share({ title: t("title"), url: link }).catch(() => {});
	return h(
		"div",
		"invite",
		code && h("img", { src: `qr.svg?link=${encodeURIComponent(link)}`, alt: t("invite.qr") }),
		code && h("p", "quiet", t("invite.code"), h("b", "code", code.replace(/(.{5})(?=.)/g, "$1 "))),
		h(
			"div",
			"row",
			button(t("invite.copy"), copy, "main"),
			"share" in navigator && button(t("share"), share),
		),
		input,
		THIS_COMPUTER.test(new URL(link).hostname) && h("p", "warning", t("invite.localLink")),
	);
}
