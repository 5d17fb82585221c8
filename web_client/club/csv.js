import { number } from "../lib/words.js";
import { download } from "./download.js";

/** A spreadsheet would run what begins like a formula, and rewrite what looks like a number or a date. */
const NOT_READ_AS_TEXT = /^(?=\s*(?:[=+\-@＝＋－＠]|[.,]?\d[\d\s.,:/%e+-]*$))/i;

/** An apostrophe in front keeps text as text. @param {unknown} value */
const cell = (value) =>
	typeof value === "string" ? `"${value.replace(NOT_READ_AS_TEXT, "'").replaceAll('"', '""')}"` : `${value}`;

/** Excel wants a semicolon wherever the comma is the decimal mark, and in Swiss German too. */
const separator = () => (number(0.5).includes(",") || document.documentElement.lang === "de" ? ";" : ",");

/** @param {string} name @param {unknown[][]} rows */
export function downloadCsv(name, rows) {
	const lines = rows.map((row) => `${row.map(cell).join(separator())}\r\n`);
	const text = lines.join("").replaceAll("\u00ad", ""); // a spreadsheet shows the page's soft hyphens
	download(`${name}.csv`, new Blob(["\ufeff", text], { type: "text/csv" })); // Excel needs the mark to read UTF-8
}
