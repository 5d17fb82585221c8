// Describing nodes, and putting a description on the page.
import { inPlaces, keyed, listen, patchChildren, reset } from "./patch.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Children are nodes or text, never markup, so what players type stays text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, unknown>} [attrs] a class, or attributes, `on…` handlers and a row's `key`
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

/** @type {Map<string, SVGElement>} */
const originals = new Map();

/** A picture is drawn once and then copied, which is several times quicker. @param {string} name @param {() => SVGElement} draw */
export function copyOf(name, draw) {
	const original = originals.get(name) ?? draw();
	originals.set(name, original);
	return /** @type {SVGElement} */ (original.cloneNode(true));
}

/** @template {Element} E @param {E} el @param {Record<string, unknown>} attrs */
export function set(el, attrs) {
	for (const [name, value] of Object.entries(attrs)) {
		if (typeof value === "function") listen(el, name.slice(2), (event) => value(event));
		else if (name === "key") keyed(`${value}`, el);
		else if (value == null || (value === false && !name.startsWith("aria-"))) el.removeAttribute(name);
		else if (el.getAttribute(name) !== `${value}`) el.setAttribute(name, `${value}`);
	}
	return el;
}

/** @param {Element} parent @param {Child[]} children */
function nodesFor(parent, children) {
	/** A button puts a gap between its children, so a sentence must be one child. @param {string} text */
	const sentence = (text) =>
		text.includes("\u2068") && parent.matches(".button") ? [h("span", {}, text)] : shielded(text);
	return inPlaces(
		children.map((child) => (!child ? [] : typeof child === "string" ? sentence(child) : [child])),
	);
}

/** Put these very nodes into `el`, in place of what it held. @param {Element} el @param {Child[]} children */
export function fill(el, ...children) {
	written.delete(el);
	el.replaceChildren(...nodesFor(el, children));
}

/**
 * Make `el`'s content equal to this description. Every row of a list needs a `key`. The description
 * is mostly thrown away, so a node that a part keeps may only be a direct child, with a key.
 * @param {Element} el @param {Child[]} children
 */
export function patch(el, ...children) {
	written.delete(el);
	patchChildren(el, nodesFor(el, children));
}

/** What a player typed keeps its own direction, and no browser translates it. @param {string} text @param {string} [kind] */
export const typed = (text, kind) => h("bdi", { class: kind, translate: "no" }, text);

/** A name in a narrow place. It is sized by its longest word, which then stays whole. @param {string} name */
export function fittedName(name, kind = "") {
	const el = typed(name, `name fitted ${kind}`.trim());
	el.style.setProperty("--letters", `${Math.max(...name.split(/[\s-]/).map((word) => word.length))}`);
	return el;
}

/** `t` marks such text within a sentence. @param {string} sentence @returns {Node[]} */
const shielded = (sentence) =>
	sentence
		.split(/\u2068(.*?)\u2069/)
		.flatMap((part, place) => (place % 2 ? typed(part) : part ? new Text(part) : []));

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/** A patch of text alone, which is cheap enough for every tick. @param {Element} el @param {string} text */
export function write(el, text) {
	if (written.get(el) === text) return;
	patch(el, text);
	written.set(el, text);
}

/** @param {Child} label @param {(event: MouseEvent) => void} onclick @param {string} [kind] */
export function button(label, onclick, kind = "") {
	return h("button", { type: "button", class: `button ${kind}`, onclick }, label);
}

/** @param {Child} label @param {HTMLElement} control @param {string} [kind] */
export const field = (label, control, kind = "field") => h("label", kind, h("span", {}, label), control);

/**
 * A handler for a control's change. If the change is a command, the control goes back to its
 * description once that is answered, and so shows what came of it.
 * @param {(control: HTMLInputElement) => unknown} act
 */
export const onEdit = (act) => (/** @type {Event} */ event) => {
	const control = /** @type {HTMLInputElement} */ (event.currentTarget);
	const outcome = act(control);
	if (outcome instanceof Promise) outcome.then(() => reset(control));
};

/** @param {Record<string, string>} options @param {string} chosen @param {(value: string) => unknown} onchange */
export const select = (options, chosen, onchange) =>
	h(
		"select",
		{ onchange: onEdit(({ value }) => onchange(value)) },
		...Object.entries(options).map(([value, label]) =>
			h("option", { key: value, value, selected: value === chosen }, label),
		),
	);

/** @param {string} label @param {boolean} checked @param {(on: boolean) => unknown} onchange */
export const toggle = (label, checked, onchange) =>
	field(
		label,
		h("input", {
			type: "checkbox",
			role: "switch",
			checked,
			onchange: onEdit((box) => onchange(box.checked)),
		}),
		"setting",
	);

/** @param {(form: HTMLFormElement) => void} then @param {Child[]} children */
export function form(then, ...children) {
	const onsubmit = (/** @type {Event} */ event) => {
		event.preventDefault();
		then(/** @type {HTMLFormElement} */ (event.currentTarget));
	};
	// An Enter that picks a word in an input method sends nothing. Safari marks it only by its code.
	const onkeydown = (/** @type {KeyboardEvent} */ event) =>
		event.key === "Enter" && (event.isComposing || event.keyCode === 229) && event.preventDefault();
	return h("form", { class: "stack", novalidate: true, onsubmit, onkeydown }, ...children);
}

/** A cut through an emoji leaves half of it, which the server cannot read. @param {HTMLInputElement} input */
export const textIn = (input) => input.value.replace(/\p{Cs}/gu, "").trim();
