// Rewrites a stack trace from the built page so that it names the source's files and lines.
// Check out the version that gave the trace first.
//
//     node tools/page_trace.mjs < trace.txt
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { posix } from "node:path";

const BUILT = "web_client/built";
const PLACE = /[^\s(@]*\b(main|later)\.js:(\d+):(\d+)/g;

/** @param {string} place @param {string} file @param {string} line @param {string} column */
function inSource(place, file, line, column) {
	const map = new SourceMap(JSON.parse(readFileSync(`${BUILT}/${file}.js.map`, "utf8")));
	const { originalSource, originalLine, originalColumn } = map.findEntry(+line - 1, +column - 1);
	if (!originalSource) return place;
	return `${posix.join(BUILT, originalSource)}:${originalLine + 1}:${originalColumn + 1}`;
}

process.stdout.write(readFileSync(0, "utf8").replace(PLACE, inSource));
