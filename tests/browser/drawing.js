// Runs in the page for test_drawing.py. It stands in for the sockets and the clock, so that a list
// of views can be shown to the real page quickly, and always in the same way.

const [sockets, timers] = [new Set(), new Map()];
let [frame, welcomed] = [undefined, 0];

performance.now = () => 0; // so the page's time is exactly what the server last said
window.setInterval = (tick) => {
	const id = Symbol();
	timers.set(id, tick);
	return id;
};
window.clearInterval = (id) => timers.delete(id);

window.WebSocket = class {
	static OPEN = 1;
	readyState = 1;
	constructor() {
		setTimeout(() => this.onopen?.());
	}
	hear(message) {
		this.onmessage?.({ data: JSON.stringify(message) });
	}
	welcome() {
		const { view, now } = frame;
		this.hear({ type: "welcome", token: this.token, table: "AEFHK23456", club: view.code, now, view });
		welcomed++;
	}
	send(text) {
		const { type, token } = JSON.parse(text);
		if (type === "ping") queueMicrotask(() => this.hear({ type: "pong" }));
		if (type !== (frame?.view.members ? "join_club" : "join")) return;
		this.token = token;
		sockets.add(this);
		queueMicrotask(() => this.welcome());
	}
	close() {
		sockets.delete(this);
	}
};

const all = (css, within = document) => [...within.querySelectorAll(css)];
const pause = () => new Promise((go) => setTimeout(go));

async function until(condition) {
	const began = Date.now();
	while (!condition()) {
		if (Date.now() - began > 15000) throw new Error(`Never true: ${condition}`);
		await pause();
	}
}

/** Let whatever lingers on purpose, such as a table that has ended, have its time. */
function passTime() {
	for (const later of [0, 10000]) {
		for (const socket of sockets) socket.hear({ type: "pong", now: frame.now + later });
		for (const tick of timers.values()) tick();
	}
}

/** The page goes to its address again, as after Back, and builds everything from one welcome. */
async function drawAfresh(first, { address, taps }) {
	frame = first;
	const before = welcomed;
	history.replaceState(history.state, "", address);
	dispatchEvent(new PopStateEvent("popstate"));
	await until(() => welcomed > before && !all("main.plain-screen, .tv-entry, dialog").length);
	await until(() => !all(".presets b:empty").length);
	for (const label of taps) {
		const open = all("dialog[open]");
		all("button")
			.findLast((el) => (el.ariaLabel ?? el.textContent) === label)
			.click();
		await until(() => all("dialog[open]").some((el) => !open.includes(el)));
	}
	passTime();
}

async function deliver(next) {
	frame = next;
	for (const socket of sockets)
		if (next.diff) socket.hear({ type: "patch", diff: next.diff, events: next.events });
		else socket.welcome();
	await until(() => !all("main.plain-screen, .presets b:empty").length);
	for (const el of all("dialog:has(.champion)")) el.close();
	passTime();
}

/** These tell of what has happened, and a page that has just been opened did not see it. */
const HISTORY = ".motion, .confetti, .bubble, .top > *, .fuse, .notices, .tv-line, .asking:has(.shown)";
const LAST_MOVE = ".log";

function picture(el, leftOut, depth = 0) {
	const indent = " ".repeat(depth);
	if (el instanceof Text) return [indent + el.data];
	if (el.hidden || el.matches(leftOut)) return [];
	if (el instanceof SVGElement) return [`${indent}svg ${el.dataset.face ?? el.innerHTML}`];
	const attributes = [...el.attributes]
		.filter(({ name }) => !["class", "tabindex", "data-sudden", "data-mood"].includes(name))
		.filter(({ name }) => name !== "style" || !el.closest(".hand, .middle")) // measured, not described
		.map(({ name, value }) => `${name}=${value}`);
	const classes = [...el.classList].filter((name) => name !== "unread");
	const state = el.matches("input, select") ? [`shows ${el.value} ${el.checked}`] : [];
	return [
		indent + [el.localName, ...classes.sort(), ...attributes.sort(), ...state].join(" "),
		...[...el.childNodes].flatMap((child) => picture(child, leftOut, depth + 1)),
	];
}

const screen = ({ missedMoves }) =>
	all("main, dialog[open]")
		.flatMap((el) => picture(el, missedMoves ? HISTORY : `${HISTORY}, ${LAST_MOVE}`))
		.join("\n");

/** For each view, the screen as patches left it, and as it is drawn afresh. */
window.bothWays = async (frames, how) => {
	const [patched, afresh] = [[], []];
	await drawAfresh(frames[0], how);
	for (const next of frames.slice(1)) {
		await deliver(next);
		patched.push(screen(next));
	}
	for (const next of frames.slice(1)) {
		await drawAfresh(next, how);
		afresh.push(screen(next));
	}
	return [patched, afresh];
};

/** Whose row this is in. A new name keeps its first word, and a line of chat has its own number. */
function owner(el) {
	const [name, said] = all("bdi", el?.closest("li") ?? new DocumentFragment());
	return said?.closest(".lines") ? said.textContent : name?.textContent.split(" ")[0];
}

const purpose = (el) =>
	`${owner(el)} ${el.localName} ${(el.ariaLabel ?? el.textContent).replace(/ ?\d+/g, "")}`;

/** Before each patch, go to a control by the frame's `pick`. Says what became of it. */
window.followRows = async (frames, how) => {
	const outcomes = [];
	await drawAfresh(frames[0], how);
	const within = all("dialog[open]").at(-1);
	const field = within.querySelector("form input");
	if (field) field.value = "half-typ";
	const controls = () => all("li :is(button, select), form input", within);
	const openMenu = () => owner(within.querySelector(".member-choices"));
	for (const next of frames.slice(1)) {
		const pick = (list) => list[next.pick % list.length];
		if (!openMenu()) pick(all("[aria-expanded]", within))?.click();
		const control = pick(controls());
		control?.focus();
		const [was, menu] = [control && purpose(control), openMenu()];
		await deliver(next);
		const focused = document.activeElement;
		const stillThere = controls().some((el) => purpose(el) === was);
		if (stillThere)
			outcomes.push(focused === control && purpose(focused) === was ? "stayed" : `lost: ${was}`);
		else if (control)
			outcomes.push(focused.matches(".sheet") ? "let go" : `${was} became ${purpose(focused)}`);
		const stays = all("li", within).some((row) => owner(row) === menu);
		if (menu && openMenu() !== (stays ? menu : undefined)) outcomes.push(`the menu of ${menu} moved`);
		if (field && within.querySelector("form input").value !== "half-typ") outcomes.push("the text was lost");
	}
	return outcomes;
};
