import { dialog } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { siteName, t } from "../lib/words.js";

const THIS_COMPUTER = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** A link with a fragment holds a secret, which must not reach a proxy's log. @param {string} link */
export function qrCode(link) {
	// Being lazy, it is not fetched for a description that never reaches the page.
	if (!link.includes("#"))
		return h("img", { loading: "lazy", src: `qr.svg?link=${encodeURIComponent(link)}`, alt: t("invite.qr") });
	const picture = h("img", { alt: t("invite.qr") });
	fetch("qr.svg", { headers: { "X-Link": link } })
		.then(async (reply) => (picture.src = URL.createObjectURL(await reply.blob())))
		.catch(() => picture.remove());
	return picture;
}

/** Whether a link leads each device to itself, and so is of no use to a friend. @param {string} link */
export const isLocal = (link) => THIS_COMPUTER.test(new URL(link).hostname);

/** Only someone at the server's own computer can act on this advice. @param {string} link */
const warningIfLocal = (link) =>
	isLocal(link) && isLocal(location.href) && h("p", "warning", t("invite.localLink"));

/** @param {string} code */
export const codeText = (code) =>
	h(
		"b",
		{ class: "code", translate: "no", dir: "ltr" },
		code.replace(code.length % 5 ? /(.{4})(?=.)/g : /(.{5})(?=.)/g, "$1 "),
	);

/** @param {Event} event on any part of an invitation */
const linkField = ({ currentTarget }) =>
	/** @type {Element} */ (currentTarget).closest(".invite")?.querySelector("input");

/** @param {string} label @param {string} link @param {string} [code] without one, it is only a link */
export function invitation(label, link, code, codeLabel = t("invite.code")) {
	const input = h("input", {
		readonly: true,
		value: link,
		dir: "ltr",
		"aria-label": label,
		onfocus: (/** @type {Event} */ event) => linkField(event)?.select(),
	});
	const copy = async (/** @type {Event} */ event) => {
		linkField(event)?.select();
		try {
			await navigator.clipboard.writeText(link);
			toast(t("invite.copied"));
		} catch {
			// Plain HTTP has no clipboard object.
			toast(t(document.execCommand("copy") ? "invite.copied" : "invite.selected"));
		}
	};
	const share = () => navigator.share({ title: siteName(), url: link }).catch(() => {});
	return h(
		"div",
		"invite",
		code && qrCode(link),
		code && h("p", "quiet", codeLabel, codeText(code)),
		h(
			"div",
			"row",
			button(t("invite.copy"), copy, "main"),
			"share" in navigator && button(t("share"), share),
		),
		input,
		warningIfLocal(link),
	);
}

/** @param {Session} session */
export const showInvitation = ({ link, table }) =>
	dialog(t("invite.title"), invitation(t("invite.link"), link, table));
