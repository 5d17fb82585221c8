// A tap acts on what it was meant for, never on something that has just taken its place.
export const DOUBLE_TAP_MS = 300;
const FINGER = 24;
const REACTION_MS = 350;

/** @type {WeakMap<HTMLElement, number>} */
const timers = new WeakMap();

/**
 * The second half of a double tap must not act on whatever the first one brought up.
 * A control whose meaning changes says what it now does in `data-does`.
 */
export function ignoreDoubleTaps() {
	/** @type {{event: MouseEvent, control: Element, does: string | undefined} | undefined} */
	let last;
	/** @param {MouseEvent} event */
	function check(event) {
		/** @type {HTMLElement | null} */
		const control = /** @type {Element} */ (event.target).closest("button, a, label, dialog");
		if (!control || !event.detail) return; // a key press has no detail
		const soon = last && event.timeStamp - last.event.timeStamp < DOUBLE_TAP_MS;
		const near = last && Math.hypot(event.x - last.event.x, event.y - last.event.y) < FINGER;
		if (soon && near && (control !== last?.control || control.dataset.does !== last.does)) {
			event.stopPropagation();
			event.preventDefault();
		} else last = { event, control, does: control.dataset.does };
	}
	addEventListener("click", check, { capture: true });
}

/**
 * `el` has appeared unasked. It takes no tap, and the page no Enter, until anyone could have seen it.
 * @param {HTMLElement} el @param {number} [unseenMs] how long it takes to show
 */
export function sudden(el, unseenMs = 0) {
	el.dataset.sudden = "";
	clearTimeout(timers.get(el));
	timers.set(
		el,
		setTimeout(() => delete el.dataset.sudden, unseenMs + REACTION_MS),
	);
}

export const tooSoon = () => !!document.querySelector("[data-sudden]");
