/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Children are nodes or text, never markup, so what players type stays text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, unknown>} [attrs] a class, or attributes and `on…` listeners
 * @param {Child[]} children
 */
export function h(tag, attrs = {}, ...children) {
	const el = set(document.createElement(tag), typeof attrs === "string" ? { class: attrs } : attrs);
	fill(el, ...children);
	return el;
}

/** @param {string} tag @param {Record<string, unknown>} attrs @param {Child[]} children */
export function svg(tag, attrs, ...children) {
	const el = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attrs);
	fill(el, ...children);
	return el;
}

/** @template {Element} E @param {E} el @param {Record<string, unknown>} attrs */
export function set(el, attrs) {
	for (const [name, value] of Object.entries(attrs)) {
		if (typeof value === "function") el.addEventListener(name.slice(2), (event) => value(event));
		else if (value == null || (value === false && !name.startsWith("aria-"))) el.removeAttribute(name);
		else if (el.getAttribute(name) !== `${value}`) el.setAttribute(name, `${value}`);
	}
	return el;
}

/** @param {Element} el @param {Child[]} children */
export function fill(el, ...children) {
	written.delete(el);
	/** A button puts a gap between its children, so a sentence must be one child. @param {string} text */
	const sentence = (text) =>
		text.includes("\u2068") && el.matches(".button") ? h("span", {}, text) : shielded(text);
	el.replaceChildren(
		...children.flatMap((child) => (typeof child === "string" ? sentence(child) : child || [])),
	);
}

/** What a player typed keeps its own direction, and no browser translates it. @param {string} text @param {string} [kind] */
export const typed = (text, kind) => h("bdi", { class: kind, translate: "no" }, text);

/** A name at a seat. Large text sizes it by its longest word, which then stays whole. @param {string} name */
export function seatName(name) {
	const el = typed(name, "name");
	el.style.setProperty("--letters", `${Math.max(...name.split(/[\s-]/).map((word) => word.length))}`);
	return el;
}

/** `t` marks such text within a sentence. @param {string} sentence @returns {(Node | string)[]} */
const shielded = (sentence) =>
	sentence.split(/\u2068(.*?)\u2069/).flatMap((part, place) => (place % 2 ? typed(part) : part || []));

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/** @param {Element} el @param {string} text */
export function write(el, text) {
	if (written.get(el) === text) return;
	fill(el, text);
	written.set(el, text);
}

/** @param {Child} label @param {(event: MouseEvent) => void} onclick @param {string} [kind] */
export function button(label, onclick, kind = "") {
	return h("button", { type: "button", class: `button ${kind}`, onclick }, label);
}

/** @param {Child} label @param {HTMLElement} control @param {string} [kind] */
export const field = (label, control, kind = "field") => h("label", kind, h("span", {}, label), control);

/** A control goes back if its change is a command that was not accepted. @param {unknown} outcome @param {() => void} undo */
const unlessAccepted = (outcome, undo) =>
	outcome instanceof Promise && outcome.then((accepted) => accepted === false && undo());

/** @param {Record<string, string>} options @param {string} value @param {(value: string) => unknown} onchange */
export function select(options, value, onchange) {
	const choices = Object.entries(options).map(([value, label]) => h("option", { value }, label));
	const el = h(
		"select",
		{ onchange: () => unlessAccepted(onchange(el.value), () => (el.value = value)) },
		...choices,
	);
	el.value = value;
	return el;
}

/** @param {string} label @param {boolean} checked @param {(on: boolean) => unknown} onchange */
export function toggle(label, checked, onchange) {
	const box = h("input", {
		type: "checkbox",
		role: "switch",
		checked,
		onchange: () => unlessAccepted(onchange(box.checked), () => (box.checked = checked)),
	});
	return field(label, box, "setting");
}

/** @param {() => void} then @param {Child[]} children */
export function form(then, ...children) {
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		then();
	};
	// An Enter that picks a word in an input method sends nothing. Safari marks it only by its code.
	const onkeydown = (/** @type {KeyboardEvent} */ event) =>
		event.key === "Enter" && (event.isComposing || event.keyCode === 229) && event.preventDefault();
	return h("form", { class: "stack", novalidate: true, onsubmit, onkeydown }, ...children);
}

/** A cut through an emoji leaves half of it, which the server cannot read. @param {HTMLInputElement} input */
export const textIn = (input) => input.value.replace(/\p{Cs}/gu, "").trim();

/**
 * Rebuilds `el` only when `state` has changed, and keeps the keyboard's place in it.
 * @param {HTMLElement} el @param {unknown} state @param {() => Child[]} build
 */
export function refresh(el, state, build) {
	const key = JSON.stringify([state]);
	if (drawn.get(el) === key) return;
	drawn.set(el, key);
	const place = controls(el).indexOf(/** @type {HTMLElement} */ (document.activeElement));
	fill(el, ...build());
	const now = controls(el);
	if (place >= 0) (now[place] ?? now.at(-1) ?? el.closest("main"))?.focus();
}

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/** @param {HTMLElement} el @returns {HTMLElement[]} */
const controls = (el) => [
	.../** @type {NodeListOf<HTMLElement>} */ (el.querySelectorAll("button,input,select,a")),
];
