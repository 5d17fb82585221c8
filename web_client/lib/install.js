// On the home screen there is no address bar to explain a failure, so sw.js shows this notice.
import { h } from "./dom.js";
import { recall } from "./storage.js";
import { siteName, t } from "./words.js";

const STYLE =
	"body{display:grid;place-content:center;min-height:90vh;padding:0 1em;text-align:center;" +
	"font:1.1rem system-ui,sans-serif;color:#fbf4e4;background:#17172b}";

/** Browsers allow this only over HTTPS. */
export async function prepareForOffline() {
	if (!navigator.serviceWorker) return;
	if (document.readyState !== "complete") await new Promise((go) => addEventListener("load", go));
	const { lang, dir } = document.documentElement;
	const page = h(
		"html",
		{ lang, dir },
		h("meta", { name: "viewport", content: "width=device-width" }),
		h("title", {}, siteName()),
		h("main", {}, h("h1", {}, t("net.offline")), h("p", {}, t("net.offlineText", { site: siteName() }))),
	);
	const retry = `${document.scripts[0].text};dispatchEvent(new Event("stale"))`;
	const html = `<!doctype html>${page.outerHTML}<style>${STYLE}</style><script>${retry}</script>`;
	const headers = { "Content-Type": "text/html; charset=utf-8" };
	await (await caches.open("four-colors.1")).put("offline", new Response(html, { headers }));
	await navigator.serviceWorker.register("sw.js", { updateViaCache: "all" });
	if ("endpoint" in recall("push", {})) await (await import("./push.js")).checkPush();
}
