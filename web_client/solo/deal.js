// Sitting down to the day's deal, or to a step of the ladder.
import { ask } from "../lib/dialog.js";
import { myName, newToken } from "../lib/player.js";
import { ownDay } from "../net/api.js";

/** @param {App} app @param {number} [step] with none, the day's deal @param {Session} [from] the table to give up */
export function deal(app, step, from) {
	from?.send({ type: "leave" }, true);
	app.enter({
		type: "create",
		name: myName(),
		...(step ? { challenge: step } : { daily: true, day: ownDay(), try_id: newToken() }),
	});
}

/** @param {App} app @param {Session} session */
export function tryAgain(app, session) {
	const again = () => deal(app, session.view?.challenge, session);
	if (session.view?.result) again();
	else ask("tryAgain", again);
}
