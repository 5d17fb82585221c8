import { h } from "../lib/dom.js";

/** A spreadsheet would run text that begins like a formula, unless an apostrophe comes first. @param {unknown} value */
const cell = (value) =>
	typeof value === "string"
		? `"${value.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`
		: `${value}`;

/** @param {string} name @param {unknown[][]} rows */
export function downloadCsv(name, rows) {
	const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
	const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })); // Excel needs the mark to read UTF-8
	h("a", { href, download: `${name}.csv` }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60000);
}
