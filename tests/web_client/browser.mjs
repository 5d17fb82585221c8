// As much of a browser as the page's modules need when they draw nothing. Import it before them.
import { register } from "node:module";

export class FakeStorage {
	items = new Map();
	getItem = (key) => this.items.get(key) ?? null;
	setItem = (key, value) => void this.items.set(key, value);
	removeItem = (key) => void this.items.delete(key);
}

/** The test plays the server. */
export class FakeSocket {
	static OPEN = 1;
	static all = [];
	readyState = 0;
	#sent = [];

	constructor(url) {
		this.url = url;
		FakeSocket.all.push(this);
	}
	send(text) {
		this.#sent.push(JSON.parse(text));
	}
	close() {
		this.readyState = 3;
	}
	/** What the page has sent since the last call. */
	take() {
		return this.#sent.splice(0);
	}
	open() {
		this.readyState = FakeSocket.OPEN;
		this.onopen();
	}
	receive(...messages) {
		for (const message of messages) this.onmessage({ data: JSON.stringify(message) });
	}
	drop() {
		this.close();
		this.onclose();
	}
}

const events = new EventTarget();
const globals = {
	WebSocket: FakeSocket,
	localStorage: new FakeStorage(),
	sessionStorage: new FakeStorage(),
	addEventListener: events.addEventListener.bind(events),
	dispatchEvent: events.dispatchEvent.bind(events),
	document: Object.assign(new EventTarget(), {
		hidden: false,
		documentElement: {},
		querySelector: () => null,
	}),
	history: { state: null, replaceState() {} },
	location: new URL("http://127.0.0.1/"),
	navigator: { languages: ["en"] },
	shown: { toasts: [], banner: "" },
};
for (const [name, value] of Object.entries(globals))
	Object.defineProperty(globalThis, name, { value, writable: true });

// The notices draw as soon as they are loaded, so a module that writes to `shown` takes their place.
const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const notices = asModule(`
	export const toast = (text) => shown.toasts.push(text);
	export const showNotice = toast;
	export const banner = (text) => { shown.banner = text; };`);
register(
	asModule(`export const resolve = (name, context, next) =>
		next(name.endsWith("/notices.js") ? "${notices}" : name, context);`),
);
