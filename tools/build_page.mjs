// Builds web_client/built/ from the page's source. The same source always gives the same files.
//
//     node tools/build_page.mjs            writes them (`make page`)
//     node tools/build_page.mjs --check    fails if they are stale
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
import { build, transform } from "esbuild";
import { inTwoFiles } from "./page_split.mjs";

const SOURCE = resolve("web_client");
const BUILT = join(SOURCE, "built");

/** The oldest browsers that the README promises. */
const BROWSERS = ["safari15.4", "ios15.4", "chrome99", "firefox98"];
/** These are loaded by `import()`, but the first hand needs them, so they go in main.js. */
const NEEDED_AT_ONCE = ["screens/game.js"];
/** Samsung's televisions of 2022 have this browser, and LG's have Chromium 87. */
const TELEVISIONS = ["chrome85", ...BROWSERS.filter((name) => !name.startsWith("chrome"))];
/** A first visit waits for these. Brotli is too slow for the server to do as it starts. */
const PACKED = ["main.js", "later.js", "index.css"];

/** @type {import("esbuild").BuildOptions} */
const OPTIONS = {
	absWorkingDir: SOURCE,
	outdir: BUILT,
	entryNames: "[name]",
	bundle: true,
	minify: true,
	charset: "utf8",
	target: BROWSERS,
	write: false,
};

/** @typedef {[name: string, text: string]} File */

/** @param {import("esbuild").BuildOptions} options @returns {Promise<File[]>} */
async function bundle(options) {
	const { outputFiles = [], warnings } = await build({ ...OPTIONS, ...options });
	if (warnings.length) throw new Error("Mend the warnings above.");
	return outputFiles.map(({ path, text }) => [basename(path), text]);
}

/** The maps hold no copy of the source, because the server serves that too. */
async function scripts() {
	const options = {
		...OPTIONS,
		format: /** @type {const} */ ("esm"),
		sourcemap: true,
		sourcesContent: false,
	};
	const files = await bundle(await inTwoFiles(options, "main.js", NEEDED_AT_ONCE));
	return files.filter(([name]) => /^(main|later)\./.test(name));
}

/** Lower the two things that esbuild leaves too new for `BROWSERS`. @param {string} css */
function lowered(css) {
	// esbuild turns `(width < 1px)` into `not (min-width: 1px)`, which needs Safari 16.4 as well.
	const withOldQueries = css.replaceAll("@media not (", "@media not all and (");
	// Chrome before 108 and Firefox before 101 lack the unit `dvh`.
	const withOldUnits = withOldQueries.replace(/(?<![\w.-])(-?[\d.]+)dvh\b/g, "calc($1*var(--dvh))");
	if (withOldUnits === withOldQueries) return withOldUnits;
	return `${withOldUnits}:root{--dvh:1vh}@supports(height:1dvh){:root{--dvh:1dvh}}\n`;
}

/** @returns {Promise<File[]>} */
const styles = async () =>
	(await bundle({ entryPoints: ["style/index.css"] })).map(([name, css]) => [name, lowered(css)]);

/**
 * The television borrows functions from the phone's modules. This leaves out every module of which
 * it uses nothing, so that what those do as they load never has to work in an old browser.
 * @type {import("esbuild").Plugin}
 */
const onlyWhatIsUsed = {
	name: "only-what-is-used",
	setup: (plugin) =>
		plugin.onResolve({ filter: /^\.\.?\/.*\.js$/ }, ({ path, resolveDir }) => ({
			path: resolve(resolveDir, path),
			sideEffects: basename(path) === "missing.js",
		})),
};

/** The television's code and styles, which share no file with the phone's. */
async function television() {
	const options = { target: TELEVISIONS, format: "esm", plugins: [onlyWhatIsUsed] };
	const code = { entryPoints: { tv: "tv/main.js" }, sourcemap: true, sourcesContent: false };
	return [
		...(await bundle({ ...options, ...code })),
		...(await bundle({ ...options, entryPoints: { tv: "tv/style/index.css" } })),
	];
}

/**
 * A page, with each of its plain scripts inside it.
 * @param {string} source @param {Record<string, boolean>} [syntax] what its browsers have or lack
 * @returns {Promise<File>}
 */
async function page(source, syntax) {
	const read = (/** @type {string} */ name) => readFileSync(join(SOURCE, name), "utf8");
	let html = read(source).replaceAll("\r", "");
	for (const [tag, name, rest] of html.matchAll(/<script src="(.+?)"(.*?)>/g)) {
		// They run even in a browser that is too old, to tell it so.
		const old = { target: "es2017", supported: { "dynamic-import": true, ...syntax } };
		const { code } = await transform(read(name), { ...old, minify: true, format: "iife" });
		html = html.replace(tag, () => `<script${rest}>${code.trim()}`);
	}
	return [basename(source), html];
}

/** @param {string} name */
const isPacked = (name) => name.endsWith(".br");

/** A packed file is compared by its contents, since versions of Brotli differ. @param {string} name */
function textOnDisk(name) {
	const bytes = readFileSync(join(BUILT, name));
	return (isPacked(name) ? brotliDecompressSync(bytes) : bytes).toString();
}

const wanted = new Map([
	await page("index.html"),
	await page("tv/tv.html", { arrow: false }), // televisions of 2017 and before are still about
	...(await television()),
	...(await scripts()),
	...(await styles()),
	...(await bundle({ entryPoints: ["sw.js"] })),
]);
for (const name of PACKED) wanted.set(`${name}.br`, wanted.get(name));

const present = existsSync(BUILT) ? readdirSync(BUILT).filter((name) => !name.startsWith(".")) : [];
const stale = [...new Set([...wanted.keys(), ...present])].filter(
	(name) => !present.includes(name) || textOnDisk(name) !== wanted.get(name),
);

if (!process.argv.includes("--check")) {
	mkdirSync(BUILT, { recursive: true });
	for (const name of stale) {
		const text = wanted.get(name);
		if (text === undefined) rmSync(join(BUILT, name));
		else writeFileSync(join(BUILT, name), isPacked(name) ? brotliCompressSync(text) : text);
	}
} else if (stale.length) {
	console.error(`web_client/built/ is stale (${stale.join(", ")}). Run \`make page\`.`);
	process.exitCode = 1;
}
