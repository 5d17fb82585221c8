/** What head-start.js leaves for lib/early.js. */
type Early = {
	cookie?: { reply: Promise<Response>; giveUp: AbortController };
	socket?: { socket: WebSocket; began: number };
};

declare var early: Early | undefined;
