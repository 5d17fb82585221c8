// The operator signs in, and their page is then kept fresh. The password stays in memory alone.
import { field, form, h, write } from "../lib/dom.js";
import { request } from "../net/request.js";
import { plainScreen } from "../screens/entry.js";
import { dashboard, REFRESH_MS } from "./page.js";

/** @param {App} app */
export function openOperator(app) {
	const input = h("input", { type: "password", autocomplete: "current-password", autofocus: true });
	const problem = h("p", { class: "problem", role: "alert" });

	async function enter() {
		const password = input.value;
		/** @type {import("./page.js").Operate} */
		async function operate(action, subject = panel.search()) {
			const overview = /** @type {Wire.Overview} */ (
				await request({ type: "operate", password, action, subject })
			);
			// An action's answer, or one that a newer search has overtaken, lists the wrong clubs.
			panel.show(overview, !action && subject === panel.search());
			if (action) operate().catch(() => {}); // the next refresh reports any trouble
		}
		const panel = dashboard(operate);
		try {
			await operate();
		} catch (error) {
			return write(problem, /** @type {Error} */ (error).message);
		}
		app.show(panel.el);
		const timer = setInterval(() => {
			operate().catch(({ cause, message }) => {
				write(panel.health, message);
				if (cause === "wrong_password") clearInterval(timer);
			});
		}, REFRESH_MS);
	}
	app.show(
		plainScreen(
			"Operator",
			form(enter, field("Password", input), problem, h("button", "button main", "Enter")),
		),
	);
}
