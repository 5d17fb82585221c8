// Makes the nodes on the page equal to a fresh description of them, and touches only what differs.
// A node that stays keeps its focus, its open menu, its animation and what was typed into it.

/** @type {WeakMap<Node, string>} the name by which a row is known, wherever it moves */
const keys = new WeakMap();
/** @type {WeakMap<Node, string>} where a node without a key stands among its parent's other such children */
const places = new WeakMap();
/** @type {WeakMap<EventTarget, Record<string, (event: Event) => unknown>>} */
const handlers = new WeakMap();

/**
 * Give a node a key. It is then only ever patched from a description with the same key.
 * @template {Node} N @param {string | number} key @param {N} node
 */
export function keyed(key, node) {
	keys.set(node, `key ${key}`);
	return node;
}

/**
 * Note each child's place. One that is left out still counts, so that its neighbours stay themselves.
 * @param {Node[][]} children the nodes that each child came to
 */
export function inPlaces(children) {
	let place = 0;
	for (const nodes of children) {
		if (keys.has(nodes[0])) continue;
		for (const [part, node] of nodes.entries()) places.set(node, `${place}.${part}`);
		place++;
	}
	return children.flat();
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${keys.get(node) ?? places.get(node)}`;

/** @param {Event} event */
const handle = (event) => handlers.get(/** @type {Element} */ (event.currentTarget))?.[event.type]?.(event);

/**
 * Set an element's handler. A patch gives it to the node on the page, which may not be `el`, so a
 * handler finds its element in the event.
 * @param {Element} el @param {string} type @param {(event: Event) => unknown} handler
 */
export function listen(el, type, handler) {
	handlers.set(el, { ...handlers.get(el), [type]: handler });
	el.addEventListener(type, handle);
}

/** Undo what the user did to a control, so that it shows what was last described. @param {Element} control */
export function reset(control) {
	if (control instanceof HTMLSelectElement)
		for (const option of control.options) option.selected = option.defaultSelected;
	else if (control instanceof HTMLInputElement) {
		control.checked = control.defaultChecked;
		if (control.value !== control.defaultValue) control.value = control.defaultValue;
	}
}

/** What a control was last described as showing. @param {Element} el */
function described(el) {
	if (el instanceof HTMLInputElement) return `${el.defaultChecked} ${el.defaultValue}`;
	return el instanceof HTMLSelectElement && [...el.options].find((option) => option.defaultSelected)?.value;
}

/** @param {HTMLElement} el @param {HTMLElement} fresh */
function patchAttributes(el, fresh) {
	// Whether <details> is open is for the user to say.
	for (const name of el.getAttributeNames())
		if (name !== "open" && !fresh.hasAttribute(name)) el.removeAttribute(name);
	for (const name of fresh.getAttributeNames()) {
		const value = fresh.getAttribute(name) ?? "";
		if (el.getAttribute(name) === value) continue;
		if (name === "style")
			el.style.cssText = value; // the security policy forbids the attribute
		else el.setAttribute(name, value);
	}
}

/** @param {HTMLElement} el @param {HTMLElement} fresh */
function patchElement(el, fresh) {
	const was = described(el);
	const halfTyped = el instanceof HTMLInputElement && el.type === "text" && el.value !== el.defaultValue;
	patchAttributes(el, fresh);
	handlers.delete(el);
	for (const [type, handler] of Object.entries(handlers.get(fresh) ?? {})) listen(el, type, handler);
	patchChildren(el, [...fresh.childNodes]);
	if (described(el) !== was && !halfTyped) reset(el);
}

/** The node to show for `fresh`. A picture that differs is replaced whole. @param {Node | undefined} old @param {Node} fresh */
function patched(old, fresh) {
	if (!old || old === fresh) return fresh;
	if (old instanceof HTMLElement) patchElement(old, /** @type {HTMLElement} */ (fresh));
	else if (!(old instanceof Text)) return old.isEqualNode(fresh) ? old : fresh;
	else if (old.data !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
	return old;
}

/** @param {Element} parent @param {Node[]} description */
export function patchChildren(parent, description) {
	const children = [...parent.childNodes];
	const unmatched = new Map(children.map((node) => [identity(node), node]));
	const wanted = description.map((fresh) => {
		const id = identity(fresh);
		const old = unmatched.get(id);
		unmatched.delete(id);
		return patched(old, fresh);
	});
	if (wanted.length === children.length && wanted.every((node, at) => node === children[at])) return;

	const focused = children.find((node) => node.contains(document.activeElement));
	const staying = new Set(wanted);
	for (const node of children) if (!staying.has(node)) node.remove();
	// Moving a node would take its focus away and close its menu, so the others move around that one.
	let next = parent.firstChild;
	for (const node of wanted) {
		if (node === next || node === focused) next = node.nextSibling;
		else parent.insertBefore(node, next);
	}
	// The focus of a row that has gone must not pass to someone else's.
	if (focused && !staying.has(focused))
		/** @type {HTMLElement | null} */ (parent.closest(".sheet, main"))?.focus({ preventScroll: true });
}
