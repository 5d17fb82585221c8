// Commands that need no table, on a socket of their own.
import { isKnown, needsSaving, onChange, saving, takeUp, token } from "../lib/player.js";
import { errorText, t } from "../lib/words.js";
import { PATIENCE_MS, profileOf, socketUrl } from "./api.js";

const SAVE_AFTER_MS = 1000;

/**
 * It fails with a message for the player.
 * @param {Command[]} commands @returns {Promise<Partial<Omit<Wire.Player, "type"> & {code: string, views: unknown}>>}
 */
export function errand(...commands) {
	const socket = new WebSocket(socketUrl());
	const timer = setTimeout(() => socket.close(), PATIENCE_MS);
	return new Promise((resolve, reject) => {
		socket.onopen = () => {
			for (const message of [...commands, { type: "ping" }]) socket.send(JSON.stringify(message));
		};
		socket.onmessage = ({ data }) => {
			const answer = JSON.parse(data);
			if (answer.type === "error")
				reject(new Error(errorText(answer.code, answer.message), { cause: answer.code }));
			else if (answer.type === "welcome" || answer.type === "patch") return;
			else resolve(answer);
			socket.close();
		};
		socket.onclose = () => {
			clearTimeout(timer);
			reject(new Error(t("net.failed")));
		};
	});
}

/** @returns {Promise<string>} the address that links to this server begin with */
export async function savePlayer(resetStats = false) {
	const { command, done } = saving(resetStats);
	const { profile, link } = await errand(command);
	done(profile);
	return link ?? new URL(".", location.href).href;
}

/** Take up what other devices have changed, and the latest stats. */
export async function refreshPlayer() {
	if (!isKnown()) return;
	if (needsSaving()) return void (await savePlayer());
	const [asked, before] = [token(), saving().command];
	const profile = await profileOf(asked);
	if (JSON.stringify(before) === JSON.stringify(saving().command)) takeUp(profile);
}

/** A failure costs nothing: the change stays marked, and goes with the next one. */
export function keepPlayerSaved() {
	let timer = 0;
	onChange(() => {
		clearTimeout(timer);
		timer = setTimeout(() => isKnown() && needsSaving() && savePlayer().catch(() => {}), SAVE_AFTER_MS);
	});
	refreshPlayer().catch(() => {});
}
