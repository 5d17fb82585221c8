// What the television's code uses and Chromium 85 lacks. The build lowers only syntax.
// Each does as much as this page needs of it, which is less than the standard asks.

/** @param {object} owner @param {string} name @param {Function} value */
function supply(owner, name, value) {
	if (!(name in owner)) Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

supply(
	Array.prototype,
	"at",
	/** @this {unknown[]} @param {number} place */
	function (place) {
		return this[place < 0 ? this.length + place : place];
	},
);

supply(
	Element.prototype,
	"replaceChildren",
	/** @this {Element} @param {Node[]} children */
	function (...children) {
		this.textContent = "";
		this.append(...children);
	},
);

// Before Chromium 90 a listener's `signal` is ignored, so a table that has closed would reconnect.
const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, listener, options) {
	const target = this ?? window;
	const signal = typeof options === "object" ? options?.signal : undefined;
	if (signal?.aborted) return;
	listen.call(target, type, listener, options);
	if (signal) listen.call(signal, "abort", () => target.removeEventListener(type, listener, options));
};
