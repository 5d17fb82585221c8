import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FakeStorage } from "./browser.mjs";

const PREFIX = "four-colors.1.";
const fixture = (name) => JSON.parse(readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8"));
const { [`${PREFIX}game`]: game, ...rest } = fixture("browser-1.json");
const MIGRATED = { ...rest, [`${PREFIX}games`]: `[${game}]` };

let loads = 0;

/** Load the page's storage over these items. Every write after the first `writes` fails. */
async function load(items, writes = Infinity) {
	const storage = new FakeStorage();
	storage.items = new Map(Object.entries(items));
	for (const name of ["setItem", "removeItem"]) {
		const write = storage[name];
		storage[name] = (...args) => (writes-- > 0 ? write(...args) : assert.fail("cut off"));
	}
	globalThis.localStorage = storage;
	const { recall } = await import(`../../web_client/lib/storage.js?${loads++}`);
	return { recall, after: Object.fromEntries(storage.items) };
}

for (const [name, expected] of [
	["browser-1.json", MIGRATED],
	["browser-1-clubs.json", fixture("browser-1-clubs.json")],
])
	test(`${name} opens whole`, async () => {
		const { recall, after } = await load(fixture(name));
		assert.deepEqual(after, expected);
		for (const [key, text] of Object.entries(expected)) {
			const value = JSON.parse(text);
			assert.deepEqual(recall(key.slice(PREFIX.length), value.constructor()), value);
		}
	});

for (const writes of [0, 1])
	test(`a migration cut off after ${writes} writes is finished by the next load`, async () => {
		const { after } = await load(fixture("browser-1.json"), writes);
		assert.notDeepEqual(after, MIGRATED);
		assert.deepEqual((await load(after)).after, MIGRATED);
	});

test("a game left over from 1.0 does not replace a later list", async () => {
	const later = fixture("browser-1-clubs.json");
	assert.deepEqual((await load({ ...later, [`${PREFIX}game`]: game })).after, later);
});
