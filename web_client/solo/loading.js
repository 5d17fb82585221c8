// A dialog's content that has to be fetched.
import { button, fill, h } from "../lib/dom.js";
import { t } from "../lib/words.js";

/**
 * What `draw` makes of the server's answer, once that has come. Its main button takes the focus.
 * @template T @param {() => Promise<T>} load @param {(answer: T) => import("../lib/dom.js").Child[]} draw
 */
export function whenLoaded(load, draw) {
	const el = h("div", "stack solo");
	async function attempt() {
		fill(el, h("p", "quiet", t("loading")));
		const answer = await load().catch(() => undefined);
		if (!answer) return fill(el, h("p", {}, t("net.failed")), button(t("retry"), attempt));
		fill(el, ...draw(answer));
		/** @type {HTMLElement | null} */ (el.querySelector(".main"))?.focus();
	}
	attempt();
	return el;
}
