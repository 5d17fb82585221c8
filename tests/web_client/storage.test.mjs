import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FakeStorage } from "./browser.mjs";

const PREFIX = "four-colors.1.";
const fixture = (name) => JSON.parse(readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8"));

let loads = 0;

for (const name of ["browser-1.json", "browser-1-clubs.json"])
	test(`${name} opens whole`, async () => {
		const [storage, stored] = [new FakeStorage(), fixture(name)];
		storage.items = new Map(Object.entries(stored));
		globalThis.localStorage = storage;
		const { recall } = await import(`../../web_client/lib/storage.js?${loads++}`);
		assert.deepEqual(Object.fromEntries(storage.items), stored);
		for (const [key, text] of Object.entries(stored)) {
			const value = JSON.parse(text);
			assert.deepEqual(recall(key.slice(PREFIX.length), value.constructor()), value);
		}
	});
