// Commands that need no table, on a socket of their own.
import { errorText, t } from "../lib/words.js";
import { PATIENCE_MS, reportDead, socketUrl, whyDead } from "./api.js";

/**
 * It fails with a message for the player.
 * @param {Command[]} commands @returns {Promise<Partial<Omit<Wire.Player, "type"> & {code: string, views: unknown}>>}
 */
export function request(...commands) {
	const socket = new WebSocket(socketUrl());
	const timer = setTimeout(() => socket.close(), PATIENCE_MS);
	return new Promise((resolve, reject) => {
		socket.onopen = () => {
			for (const message of [...commands, { type: "ping" }]) socket.send(JSON.stringify(message));
		};
		socket.onmessage = ({ data }) => {
			const answer = JSON.parse(data);
			const why = whyDead(`${answer.code}`);
			if (why && "token" in commands[0]) reportDead(why, commands[0].token);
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
