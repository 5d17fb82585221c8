// What is rarely used is fetched when it is wanted.
import { toast } from "./notices.js";
import { t } from "./words.js";

/**
 * An action that first waits for its module. One that cannot be fetched, because the network or
 * this version of the page has gone, makes `retry.js` load the page again once it can.
 * @template M @param {() => Promise<M>} load @param {(module: M) => unknown} use
 */
export const lazy = (load, use) => () =>
	load().then(use, () => {
		toast(t("net.failed"));
		dispatchEvent(new Event("stale"));
	});
