// The link to one table of results. The server writes the file, in this reader's words and time zone.
import { number, t } from "../lib/words.js";
import { fileLink, ownZone } from "./download.js";

/** Excel wants a semicolon wherever the comma is the decimal mark, and in Swiss German too. */
const separator = () => (number(0.5).includes(",") || document.documentElement.lang === "de" ? ";" : ",");

/** A spreadsheet would show the page's soft hyphens. @param {string} text */
const plain = (text) => text.replaceAll("\u00ad", "");

/** @param {ClubView} club @param {string} table @param {string} name @param {string[]} headings */
export const csvLink = (club, table, name, headings) =>
	fileLink(t("records.download"), club, "results", {
		table,
		name: plain(name),
		headings: plain(headings.join("|")),
		separator: separator(),
		...ownZone(Date.now()),
	});
