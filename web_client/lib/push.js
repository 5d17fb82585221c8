// Web Push: this browser's subscription, and the controls that ask for it.
import { get } from "../net/api.js";
import { request } from "../net/request.js";
import { button, h, toggle } from "./dom.js";
import { toast } from "./notices.js";
import { rememberPush, token } from "./player.js";
import { site } from "./site.js";
import { recall } from "./storage.js";
import { errorText, t } from "./words.js";

/** What the server was last told. It is `gone` if its service has ended it, and no new one is made yet. @returns {Told} */
const sent = () => recall("push", { endpoint: "", language: "" });

/** @typedef {{endpoint: string, language: string, origin?: string, gone?: boolean}} Told */

/** What would help, where push cannot work. */
function obstacle() {
	if (!isSecureContext) return t("push.needsHttps");
	if (!("PushManager" in window && window.Notification && navigator.serviceWorker))
		return t("standalone" in navigator && !navigator.standalone ? "push.needsHomeScreen" : "push.unable");
	return Notification.permission === "denied" ? t("push.blocked") : "";
}

const isWanted = () => !!sent().endpoint && !obstacle() && Notification.permission === "granted";

export const pushIsOn = () => isWanted() && !sent().gone;

export async function subscribe() {
	const { key } = await get("push");
	await navigator.serviceWorker.register("sw.js", { updateViaCache: "all" });
	const { pushManager } = await navigator.serviceWorker.ready;
	const old = sent();
	const held = await pushManager.getSubscription();
	if (old.gone && held?.endpoint === old.endpoint) await held.unsubscribe(); // or it would be given again
	const options = { userVisibleOnly: true, applicationServerKey: key };
	const subscription = await pushManager.subscribe(options).catch(async (error) => {
		if (error.name !== "InvalidStateError") throw error;
		await held?.unsubscribe(); // it was made for another key
		return pushManager.subscribe(options);
	});
	const { endpoint = "", keys: { p256dh = "", auth = "" } = {} } = subscription.toJSON();
	const told = { endpoint, language: document.documentElement.lang, origin: location.origin };
	await request({ type: "subscribe_push", token: token(), p256dh, auth, ...told });
	rememberPush(told);
	if (old.endpoint && old.endpoint !== endpoint)
		await request({ type: "unsubscribe_push", token: token(), endpoint: old.endpoint }).catch(() => {});
}

/** Only after a tap, because it may ask for permission. @returns {Promise<boolean>} whether it worked */
export async function turnOnPush() {
	let problem = obstacle();
	if (!problem && (await Notification.requestPermission()) !== "granted") problem = t("push.blocked");
	problem ||= await subscribe().then(
		() => "",
		({ cause }) => (typeof cause === "string" ? errorText(cause) : t("push.unable")),
	);
	toast(problem || t("push.on"));
	return !problem;
}

/** On every device of this player. */
const turnOffPush = () =>
	request({ type: "unsubscribe_push", token: token() }).then(
		() => rememberPush(),
		({ message }) => toast(message),
	);

/** Another device may have turned it off for all. With no answer, what was last known stands. */
async function askServer() {
	const { endpoint } = sent();
	if (!site.push || !endpoint) return;
	const answer = await get("push", token(), { "X-Endpoint": endpoint }).catch(() => {});
	if (answer?.subscribed !== false || sent().endpoint !== endpoint) return;
	rememberPush(answer.gone ? { ...sent(), gone: true } : undefined);
}

/** The language may have changed, and a browser or its service may end a subscription. */
async function renew() {
	await askServer();
	if (!site.push || !isWanted()) return;
	const subscription = await (await navigator.serviceWorker.ready).pushManager.getSubscription();
	const { endpoint, language, origin, gone } = sent();
	const isSame = subscription?.endpoint === endpoint && language === document.documentElement.lang;
	if (gone || !isSame || !origin) await subscribe();
}

let checks = Promise.resolve();

/** Bring this browser's subscription up to date. If that fails, the next check tries again. */
export function checkPush() {
	checks = checks.then(renew).catch(() => {}); // in turn, or one could end what another has just made
	return checks;
}

export const pushSwitch = () =>
	site.push && toggle(t("push.all"), pushIsOn(), (on) => (on ? turnOnPush() : turnOffPush()));

/** For a moment when the use of notifications is plain. */
export function pushOffer() {
	if (!site.push || pushIsOn()) return false;
	if (obstacle()) return h("p", "quiet", obstacle());
	return h("div", "stack", h("p", "quiet", t("push.offer")), button(t("push.accept"), turnOnPush));
}
