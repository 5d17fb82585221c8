const DOUBLE_TAP_MS = 300;
const FINGER = 24;
const CHANGING = ":is(.hand, .piles, .actions, .players, .notice) button";

/** The second half of a double tap must not act on whatever has taken the first one's place. */
export function ignoreDoubleTaps() {
	/** @type {{event: MouseEvent, button: Element, label: string | null} | undefined} */
	let last;
	/** @param {MouseEvent} event */
	function check(event) {
		const button = /** @type {Element} */ (event.target).closest(CHANGING);
		if (!button || !event.detail) return; // a key press has no detail
		const soon = last && event.timeStamp - last.event.timeStamp < DOUBLE_TAP_MS;
		const near = last && Math.hypot(event.x - last.event.x, event.y - last.event.y) < FINGER;
		if (soon && near && (button !== last?.button || button.textContent !== last.label))
			event.stopPropagation();
		else last = { event, button, label: button.textContent };
	}
	addEventListener("click", check, { capture: true });
}
