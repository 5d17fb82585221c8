// What head-start.js began before this code arrived. Each thing can be taken once.

/** @template {keyof Early} Name @param {Name} name @returns {Early[Name]} */
function take(name) {
	const early = globalThis.early ?? {};
	const thing = early[name];
	early[name] = undefined;
	return thing;
}

/** The request that reads the player's cookie, if it is on its way already. */
export const earlyCookie = () => take("cookie");

/**
 * A socket to this address, and the time at which it began to open. An early one may be open
 * already. It then says so again, once the caller has had time to listen.
 * @param {URL} url
 */
export function openSocket(url) {
	const early = take("socket");
	if (early?.socket.url !== url.href || early.socket.readyState > WebSocket.OPEN) {
		early?.socket.close();
		return { socket: new WebSocket(url), began: performance.now() };
	}
	if (early.socket.readyState === WebSocket.OPEN)
		queueMicrotask(() => early.socket.dispatchEvent(new Event("open")));
	return early;
}
