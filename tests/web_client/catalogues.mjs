// Prints every catalogue as JSON, with the plural forms that its language needs.
import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../web_client/locales/", import.meta.url);
const all = {};
for (const file of readdirSync(folder)) {
	const language = file.replace(".js", "");
	const source = readFileSync(new URL(file, folder)).toString("base64");
	const { default: texts } = await import(`data:text/javascript;base64,${source}`);
	const rules = new Intl.PluralRules(language);
	const forms = new Set(Array.from({ length: 2000 }, (_, count) => rules.select(count))).add("other");
	all[language] = { texts, forms: [...forms] };
}
console.log(JSON.stringify(all));
