// Read calendar files with ical.js, which shares no code with what writes them.
// It takes a JSON object of files, and gives for each the start of its first games, in milliseconds.
import { json } from "node:stream/consumers";
import ICAL from "ical.js";

function starts(file, count) {
	const calendar = new ICAL.Component(ICAL.parse(file));
	const games = new ICAL.Event(calendar.getFirstSubcomponent("vevent")).iterator();
	return Array.from({ length: count }, () => games.next().toUnixTime() * 1000);
}

const files = Object.entries(await json(process.stdin));
const count = Number(process.argv[2]);
console.log(JSON.stringify(Object.fromEntries(files.map(([name, file]) => [name, starts(file, count)]))));
