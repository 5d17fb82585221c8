// Plain links to a club's files. A chat app's browser would drop a file that the page had made itself.
import { h } from "../lib/dom.js";

/** This device's time zone. The server goes by the offset if it does not know the name. @param {number} at */
export function ownZone(at) {
	const minutes = -new Date(at).getTimezoneOffset();
	const hours = new Date(Math.abs(minutes) * 60000).toISOString().slice(11, 16);
	const offset = `${minutes < 0 ? "-" : "+"}${hours}`;
	const name = Intl.DateTimeFormat().resolvedOptions().timeZone;
	return { zone: name && name !== "Etc/Unknown" ? name : offset, offset };
}

/** @param {string} label @param {ClubView} club @param {"calendar" | "results"} file @param {Record<string, string>} details */
export function fileLink(label, { code, file_pass = "" }, file, details) {
	const query = new URLSearchParams({ club: code, pass: file_pass, ...details });
	return h("a", { class: "button bare", href: `api/${file}?${query}`, download: "" }, label);
}
