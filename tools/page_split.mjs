// Splits the page's code into two files: main.js, and later.js for what `import()` loads.
//
// Left to itself, esbuild makes a file for each `import()`, and another for each set of them that
// shares a module: over seventy. It has no setting to join them. So every `import()` is pointed at
// one made-up module, which runs the real one when it is asked for.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

/** @typedef {{from: string, written: string, path: string}} DynamicImport */

/** @param {import("esbuild").BuildOptions} options @param {string} entry @returns {Promise<DynamicImport[]>} */
async function dynamicImports(options, entry) {
	const { metafile } = await build({ ...options, entryPoints: [entry], metafile: true });
	return Object.entries(metafile.inputs).flatMap(([from, { imports }]) =>
		imports
			.filter(({ kind }) => kind === "dynamic-import")
			.map(({ original, path }) => ({ from, written: `import("${original}")`, path })),
	);
}

/**
 * Add the split to esbuild's options. The build then also gives a start.js, which only imports main.js.
 * @param {import("esbuild").BuildOptions} options @param {string} entry
 * @param {string[]} atOnce modules that go in main.js, though `import()` loads them
 * @returns {Promise<import("esbuild").BuildOptions>}
 */
export async function inTwoFiles(options, entry, atOnce) {
	const folder = options.absWorkingDir;
	const imports = await dynamicImports(options, entry);
	const paths = new Set(imports.map(({ path }) => path));
	for (const path of atOnce) if (!paths.delete(path)) throw new Error(`No import() loads ${path}.`);
	const later = [...paths].sort();

	/** `require` puts a module in the same file, but does not run it yet. @param {DynamicImport} found */
	const replacement = ({ written, path }) =>
		later.includes(path)
			? `import("@later").then((file) => file.modules[${later.indexOf(path)}]())`
			: `Promise.resolve().then(() => ${written.replace("import", "require")})`;

	/** Each line keeps its number, so the source maps stay true. @param {import("esbuild").OnLoadArgs} file */
	function redirect({ path }) {
		let contents = readFileSync(path, "utf8");
		for (const found of imports.filter(({ from }) => resolve(folder, from) === path))
			contents = contents.replaceAll(found.written, replacement(found));
		return { contents };
	}

	// It imports the entry, so that all the entry's code is shared, and esbuild puts it in one chunk.
	const contents = `import "./${entry}";
		export const modules = [${later.map((path) => `() => require("./${path}")`)}];`;

	/** @param {import("esbuild").PluginBuild} plugin */
	function setup(plugin) {
		// Were esbuild to follow this import, it would put off running the entry too, for ever.
		plugin.onResolve({ filter: /^@later$/ }, () => ({ path: "./later.js", external: true }));
		plugin.onResolve({ filter: /^later$/ }, ({ path }) => ({ path, namespace: "made-up" }));
		plugin.onLoad({ filter: /./, namespace: "made-up" }, () => ({ contents, resolveDir: folder }));
		plugin.onLoad({ filter: /\.js$/ }, redirect);
	}
	return {
		...options,
		entryPoints: { start: entry, later: "later" },
		splitting: true,
		chunkNames: "main",
		plugins: [{ name: "two-files", setup }],
	};
}
