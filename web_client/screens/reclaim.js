// "Is this you?": someone in a new browser has typed the name of a person who is away.
import { button, h, patch, write } from "../lib/dom.js";
import { change, chosenName, token } from "../lib/player.js";
import { t } from "../lib/words.js";
import { request } from "../net/request.js";
import { clubEntryScreen, codeScreen, nameScreen, plainScreen } from "./entry.js";

const CHECK_MS = 2000;
/** Refusals that say nothing about the request itself. */
const PASSING = /^(too_|store_down|undefined)/;

/**
 * @param {App} app @param {Wire.Join | Wire.JoinClub} entry @param {AbortSignal} movedOn
 * @param {boolean} [sure] they picked the name from a list, and need not be asked
 */
export function askIfItIsThem(app, entry, movedOn, sure = false) {
	const name = entry.name ?? "";
	const code = entry.type === "join" ? entry.table : entry.club;
	const status = h("p", { role: "status" });
	const choices = h("div", "stack");
	let asking = false;
	let timer = 0;
	let alone = false; // nobody there could ever answer
	/** One at a time, so that a withdrawal never overtakes its request. @type {Promise<unknown>} */
	let queue = Promise.resolve();

	/** @param {Wire.Reclaim["action"]} action */
	function send(action) {
		const answer = queue.then(() => request({ type: "reclaim", code, name, token: token(), action }));
		queue = answer.catch(() => {});
		return /** @type {Promise<Wire.Reclaiming>} */ (answer);
	}

	/** @param {"ask" | "check"} action */
	async function follow(action) {
		const answer = await send(action).catch((/** @type {Error} */ error) => error);
		if (!asking) return;
		if (answer instanceof Error) {
			const again = PASSING.test(`${answer.cause}`) && (action === "check" || !answer.cause);
			if (again && action === "ask") {
				timer = setTimeout(follow, CHECK_MS, action); // a crowded tunnel turns some sockets away
				return;
			}
			asking = again;
			show(answer.cause === "not_away" ? t("reclaim.notAway", { name }) : answer.message, true);
		} else if (answer.state === "yours") {
			asking = false;
			// Only now, so that a tap on the wrong name leaves nothing behind.
			if (!chosenName() && entry.face !== undefined) change("face", entry.face);
			if (!chosenName()) change("name", name);
			return app.enter({ ...entry, unless_away: false, resume: true });
		} else {
			asking = answer.state === "waiting";
			alone = !!answer.alone;
			const unheard = alone ? "waitingForOperator" : "nobody";
			const line = !asking ? "refused" : answer.vouchers ? "waiting" : unheard;
			show(t(`reclaim.${line}`, { name }), line !== "waiting");
		}
		if (asking) timer = setTimeout(follow, CHECK_MS, "check");
	}

	function ask() {
		asking = true;
		show(t("entry.connecting"));
		follow("ask");
	}

	function withdraw() {
		clearTimeout(timer);
		if (asking) send("withdraw");
		asking = false;
	}

	function startAgain() {
		withdraw();
		show(t(alone ? "reclaim.alone" : "reclaim.away", { name }), alone);
	}

	/** The question is put only once it is known that someone could answer it. */
	async function begin() {
		write(status, t("entry.connecting"));
		alone = !!(await send("check").catch(() => undefined))?.alone; // asking says what went wrong
		if (movedOn.aborted) return;
		if (sure && !alone) ask();
		else startAgain();
	}

	/** A club is worth a word with the server's operator, who can vouch for anyone. */
	function askButton(/** @type {boolean} */ stuck) {
		if (alone) return entry.type === "join_club" && button(t("reclaim.askOperator"), ask);
		return button(t("reclaim.yes"), ask, stuck ? "" : "main");
	}

	/** Whoever tapped another's name by mistake types their own. */
	function someoneElse() {
		if (!sure) app.enter({ ...entry, unless_away: false });
		else app.show(entry.type === "join" ? nameScreen(app, code) : clubEntryScreen(app, code));
	}

	function useCode() {
		withdraw();
		app.show(codeScreen(app));
	}

	/** @param {string} line @param {boolean} [stuck] */
	function show(line, stuck = false) {
		write(status, line);
		patch(
			choices,
			stuck && h("p", "quiet", t("reclaim.otherWays")),
			stuck && button(t("home.haveCode"), useCode, "main"),
			asking ? button(t("reclaim.withdraw"), startAgain) : askButton(stuck),
			!asking && button(t("reclaim.no"), someoneElse),
		);
	}

	movedOn.addEventListener("abort", withdraw);
	begin();
	app.show(plainScreen(t("reclaim.title"), status, choices, button(t("home"), app.home, "bare")));
}
