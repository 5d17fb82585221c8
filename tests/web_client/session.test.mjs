import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { FakeSocket } from "./browser.mjs";

const { Session } = await import("../../web_client/net/session.js");
const { change, deviceId } = await import("../../web_client/lib/player.js");
const { remember } = await import("../../web_client/lib/storage.js");
const { errorText, setLanguage, t } = await import("../../web_client/lib/words.js");
setLanguage("en", (await import("../../web_client/locales/en.js")).default);

const TOKEN = "a".repeat(32);
const TABLE = "AEFHK23456";
const PONG = { type: "pong" };
const DRAW = { type: "draw", step: 3 };
const LONGEST_RETRY_MS = 5000;

const welcome = (view) => ({
	type: "welcome",
	token: TOKEN,
	table: TABLE,
	view: { you: 0, step: 3, ...view },
});
const error = (code) => ({ type: "error", code, message: code });
const socket = () => FakeSocket.all.at(-1);
const commands = () =>
	socket()
		.take()
		.filter(({ type }) => type !== "ping");
/** What a promise has come to so far. */
const outcome = (promise) => Promise.race([promise, new Promise((go) => setImmediate(go, "pending"))]);

let session;
let views;
let endings;

function connect() {
	session = new Session(
		{ type: "create", name: "Ana" },
		{ view: (view, events) => views.push([view, events]), joined() {}, over: (why) => endings.push(why) },
	);
	socket().open();
}

function join(view) {
	connect();
	socket().receive(welcome(view));
	socket().take();
}

function reconnect() {
	const count = FakeSocket.all.length;
	mock.timers.tick(LONGEST_RETRY_MS);
	assert.equal(FakeSocket.all.length, count + 1);
	socket().open();
	return commands();
}

beforeEach(() => {
	mock.timers.enable({ apis: ["setTimeout"] });
	[views, endings, shown.toasts, FakeSocket.all] = [[], [], [], []];
	for (const [name, value] of Object.entries({ token: TOKEN, face: 2, known: true })) remember(name, value);
});

afterEach(() => {
	session.close();
	mock.timers.reset();
});

test("a patch is merged into the view, and comes with its events", () => {
	join({ top: "r1", drawn: "b2" });
	socket().receive({ type: "patch", diff: { step: 4, drawn: null }, events: [{ type: "kept" }] });
	assert.deepEqual(views.at(-1), [{ you: 0, step: 4, top: "r1" }, [{ type: "kept" }]]);
});

test("a move names its step, and a second tap sends nothing", async () => {
	join();
	const moved = session.move({ type: "draw" });
	session.move({ type: "draw" });
	assert.deepEqual(commands(), [DRAW]);
	assert.equal(await outcome(moved), "pending");
	socket().receive({ type: "patch", diff: { step: 4 } });
	assert.equal(await outcome(moved), undefined);
	assert.equal(session.moving, false);
});

for (const [step, again] of [
	[3, [DRAW]],
	[4, []],
])
	test(`a move cut off at step 3 is sent ${again.length} more times on a return at step ${step}`, async () => {
		join();
		const moved = session.move({ type: "draw" });
		socket().drop();
		assert.equal(await outcome(moved), "pending");
		reconnect();
		socket().receive(welcome({ step }));
		assert.deepEqual(commands(), again);
		assert.equal(await outcome(moved), again.length ? "pending" : undefined);
		assert.deepEqual(shown.toasts, []);
	});

test("a move made with no connection is held, and dropped aloud if the game has moved on", () => {
	join();
	socket().drop();
	session.move({ type: "draw" });
	reconnect();
	socket().receive(welcome({ step: 5 }));
	assert.deepEqual(commands(), []);
	assert.deepEqual(shown.toasts, [t("net.moveHeld"), t("net.movedOn")]);
});

test("a refused move says why, and frees the hand", async () => {
	join();
	const moved = session.move({ type: "draw" });
	socket().receive(error("not_your_turn"), PONG);
	assert.equal(await outcome(moved), undefined);
	assert.equal(session.moving, false);
	assert.deepEqual(shown.toasts, [errorText("not_your_turn")]);
});

test("each pong is the receipt of one command, and only a refusal that was asked for is shown", async () => {
	join();
	const sent = [
		session.send({ type: "say", text: "hi" }),
		session.send({ type: "start" }),
		session.send({ type: "hold", on: true }, true),
		session.send({ type: "ready" }),
	];
	socket().receive(PONG, error("not_host"), PONG, error("not_solo"), PONG);
	assert.deepEqual(await Promise.all(sent.map(outcome)), [true, false, false, "pending"]);
	assert.deepEqual(shown.toasts, [errorText("not_host")]);
	assert.deepEqual(endings, []);
});

test("a command is not repeated until it has its receipt", () => {
	join();
	session.send({ type: "add_bot" });
	session.send({ type: "add_bot" });
	assert.equal(commands().length, 1);
	socket().receive(PONG);
	session.send({ type: "add_bot" });
	assert.equal(commands().length, 1);
});

test("a command with no receipt is reported, and never sent again", async () => {
	join();
	const sent = session.send({ type: "say", text: "hi" });
	socket().drop();
	assert.equal(await outcome(sent), false);
	assert.equal(await outcome(session.send({ type: "ready" })), false);
	assert.deepEqual(shown.toasts, [t("net.maybeLost"), t("net.notSent")]);
	reconnect();
	socket().receive(welcome());
	assert.deepEqual(commands(), []);
});

for (const [who, view, hello] of [
	["a player", {}, { resume: true }],
	["a watcher", { you: undefined }, { name: "Ana", watch: true }],
	["someone waiting for a seat", { you: undefined, queued: true }, { name: "Ana", watch: false }],
])
	test(`${who} comes back to the same place`, () => {
		join(view);
		socket().drop();
		assert.equal(shown.banner, t("net.reconnecting"));
		assert.deepEqual(reconnect(), [
			{
				type: "join",
				table: TABLE,
				...hello,
				grace: true,
				device: deviceId(),
				token: TOKEN,
				face: 2,
				as_saved: ["name", "face"],
			},
		]);
		assert.equal(socket().url.search, `?table=${TABLE}`);
		socket().receive(welcome(view));
		assert.equal(shown.banner, "");
	});

test("a socket that falls silent is pinged, and then replaced", () => {
	join();
	mock.timers.tick(4000);
	assert.equal(socket().take()[0].type, "ping");
	mock.timers.tick(3000);
	assert.equal(reconnect()[0].resume, true);
});

for (const [message, why] of [
	[error("no_seat"), "lost_seat"],
	[error("no_table"), "no_table"],
	[error("banned"), "banned"],
	[{ type: "bye", why: "removed" }, "removed"],
])
	test(`${why} ends the session for good`, () => {
		join();
		socket().drop();
		reconnect();
		socket().receive(message);
		mock.timers.tick(60000);
		assert.deepEqual([endings, FakeSocket.all.length, shown.banner], [[why], 2, ""]);
	});

for (const code of ["store_down", "too_many_sockets"])
	test(`${code} on the way back is tried again`, () => {
		join();
		socket().drop();
		reconnect();
		socket().receive(error(code));
		assert.equal(reconnect()[0].resume, true);
		assert.deepEqual(endings, []);
	});

test("a new player is saved first, and a refusal of that keeps nobody out", () => {
	remember("known", false);
	connect();
	assert.deepEqual(
		commands().map(({ type }) => type),
		["save_player", "create"],
	);
	socket().receive(error("too_fast"), PONG, welcome());
	assert.deepEqual([views.length, endings, shown.toasts], [1, [], []]);
});

test("a table that the operator closed says so, and is never called offline", async () => {
	join();
	socket().receive({ type: "bye", why: "closed", by_operator: true });
	assert.equal(await session.send({ type: "report", who: "x" }), false);
	session.leave();
	assert.deepEqual([endings, shown.toasts], [["operator", "left"], [t("ending.closed")]]);
});

test("an erased player's session ends, and the page is told", () => {
	const told = mock.fn();
	addEventListener("deadToken", told, { once: true });
	join();
	socket().receive(error("erased"));
	assert.deepEqual([endings, told.mock.callCount()], [["erased"], 1]);
});

test("a seat that moved while the page was offline is said to have moved", () => {
	join();
	socket().drop();
	reconnect();
	socket().receive({ ...error("no_seat"), detail: "moved" });
	assert.deepEqual(endings, ["moved"]);
});

test("a change that the server lacks is sent as it is when the socket opens, and is not overruled", () => {
	change("face", 3);
	session = new Session({ type: "create", name: "Ana" }, { view() {}, over() {} });
	change("face", 4);
	socket().open();
	const [save, hello] = commands();
	remember("changed", undefined);
	assert.deepEqual([save.face, hello.face, hello.as_saved], [4, 4, ["name"]]);
});
