// The television's page. It is built apart from the phone's, for browsers as old as Chromium 85.
import "./missing.js";
import { followLanguage } from "../lib/language.js";
import { followLooks } from "../lib/looks.js";
import { siteName } from "../lib/words.js";
import { openTv } from "./page.js";

let visit = new AbortController();

function route() {
	visit.abort();
	visit = new AbortController();
	document.title = siteName();
	openTv(visit.signal);
}

followLooks();
followLanguage(route);
addEventListener("popstate", route);
