// The small screens before joining a table or a club, and after leaving one.
import { icon, logo } from "../lib/art.js";
import { button, field, fill, form, h, set, textIn } from "../lib/dom.js";
import { portrait } from "../lib/faces.js";
import { lazy } from "../lib/lazy.js";
import { nameProblem } from "../lib/names.js";
import { toast } from "../lib/notices.js";
import { change, chosenName, myFace, setting } from "../lib/player.js";
import { errorText, maybe, t } from "../lib/words.js";

const CODE_LENGTHS = { table: 10, player: 15, club: 16 };

/** @param {string} title @param {import("../lib/dom.js").Child[]} content */
export const plainScreen = (title, ...content) =>
	h("main", "plain-screen", logo(), h("h1", {}, title), ...content);

/** @param {App} app */
export const waitScreen = (app) => plainScreen(t("entry.connecting"), button(t("cancel"), app.home, "bare"));

/** @param {App} app */
export const homeLabel = (app) => (app.inClub ? "club.back" : "home");

/** Chat apps add punctuation and trackers to the end of a link. @param {string} text */
export const codeIn = (text) => text.split("?")[0].replace(/[^a-z\d]/gi, "");

/** @param {App} app @param {string} [text] @param {string} [problem] what was wrong with it */
export function codeScreen(app, text = "", problem = "") {
	const input = h("input", {
		value: text,
		autocapitalize: "characters",
		autocomplete: "off",
		spellcheck: "false",
		autofocus: true,
		dir: "ltr",
		"aria-invalid": !!problem,
		"aria-describedby": "problem",
	});
	function go() {
		const typed = input.value;
		const [, kind, inLink] = typed.match(/.*(table|club|move|player)=([^&#]*)/) ?? [];
		const code = codeIn((inLink ?? typed).normalize("NFKC"));
		if (kind === "player") app.claimPlayer({ token: inLink.slice(0, 32) }, typed);
		else if (kind === "table" || code.length === CODE_LENGTHS.table)
			app.enter({ type: "join", table: code.slice(0, CODE_LENGTHS.table), resume: true }, typed);
		else if (kind === "club" || code.length === CODE_LENGTHS.club)
			app.enter({ type: "join_club", club: code.slice(0, CODE_LENGTHS.club), resume: true }, typed);
		else if (kind || code.length === CODE_LENGTHS.player) app.claimPlayer({ code }, typed);
		else app.show(codeScreen(app, typed, t("entry.codeLength", { count: code.length })));
	}
	return plainScreen(
		t("home.haveCode"),
		form(
			go,
			field(t("entry.code"), input),
			h("p", { id: "problem", class: "problem" }, problem),
			h("button", "button main", t("home.join")),
		),
		button(t("home"), app.home, "bare"),
	);
}

const nameInput = () =>
	h("input", { value: chosenName(), maxlength: 80, autocomplete: "nickname", autofocus: true, dir: "auto" });

/** The name, or nothing if it is refused. @param {HTMLInputElement} input */
function takeName(input) {
	// A field that was left as it was drawn must not undo a rename that has arrived since.
	const name = (input.value === input.defaultValue && chosenName()) || textIn(input);
	const problem = nameProblem(name);
	set(input, { "aria-invalid": !!problem });
	if (problem) toast(problem);
	else if (name !== chosenName()) change("name", name);
	return problem ? "" : name;
}

/** The field for a name, beside the face that goes with it. @param {HTMLInputElement} input */
function nameAndFace(input) {
	const face = h("button", {
		type: "button",
		class: "own-face",
		"aria-label": t("entry.face"),
		onclick: pick,
	});
	const draw = () => fill(face, portrait({ name: "", face: myFace() }), icon("swap"));
	function pick() {
		lazy(
			() => import("../dialogs/face-choice.js"),
			({ askFace }) => askFace().addEventListener("close", draw),
		)();
	}
	draw();
	return h("div", "name-and-face", face, field(t("entry.yourName"), input));
}

/**
 * A screen that a link has led to. Its form works at once, and who is waiting is filled in above it.
 * @param {App} app @param {Wire.Join | Wire.JoinClub} entry @param {HTMLElement} way in @param {import("../lib/dom.js").Child} others ways
 */
function invitationScreen(app, entry, way, others) {
	const [kind, code] = entry.type === "join" ? ["table", entry.table] : ["club", entry.club];
	const el = h(
		"main",
		"plain-screen invited",
		h("h1", {}, t(kind === "table" ? "entry.invited" : "club.invited")),
		h("div", { class: "waiting", role: "status" }, logo()),
		way,
		h("section", { class: "pick-name", hidden: true }),
		others,
	);
	import("./invitation.js")
		.then(({ showInvitation }) =>
			showInvitation(el, `${kind}=${code}`, (who) => app.reclaim({ ...entry, ...who })),
		)
		.catch(() => {}); // typing a name leads everywhere too
	return el;
}

/**
 * Joining a club, or with no code starting one.
 * @param {App} app @param {string} [club] @param {string} [tried] the title of a try that was refused
 */
export function clubEntryScreen(app, club, tried = "") {
	const usualTitle = (/** @type {string} */ plain) => t("club.usualTitle", { plain });
	const [title, input] = [
		h("input", {
			value: tried === usualTitle(chosenName()) ? "" : tried,
			maxlength: 80,
			autofocus: true,
			dir: "auto",
			placeholder: t("club.example"),
		}),
		nameInput(),
	];
	function go() {
		const name = takeName(input);
		if (name && club) app.enter({ type: "join_club", club, name, unless_away: true });
		else if (name)
			app.enter({
				type: "create_club",
				title: textIn(title) || usualTitle(name),
				name,
				rules: setting("rules"),
			});
	}
	const home = button(t("home"), app.home, "bare");
	if (club) {
		const way = form(go, nameAndFace(input), h("button", "button main", t("home.join")));
		return invitationScreen(app, { type: "join_club", club }, way, home);
	}
	return plainScreen(
		t("club.start"),
		h("p", "quiet", t("club.about")),
		form(
			go,
			field(t("club.title"), title),
			(tried || !!nameProblem(chosenName())) && nameAndFace(input),
			h("button", "button main", t("club.create")),
		),
		home,
	);
}

/** With no table, the name is a host's. @param {App} app @param {string} [table] */
export function nameScreen(app, table) {
	const known = chosenName();
	const input = nameInput();
	/** @param {boolean} watch */
	const go = (watch) => {
		const name = takeName(input);
		if (!name) return;
		app.enter(
			table
				? { type: "join", table, name, watch, unless_away: true }
				: { type: "create", name, rules: setting("rules") },
		);
	};
	const someoneElse = lazy(
		() => import("../dialogs/family.js"),
		({ choosePlayer }) => choosePlayer(() => app.enter({ type: "join", table: table ?? "", resume: true })),
	);
	function startClub() {
		if (!textIn(input) || takeName(input)) app.show(clubEntryScreen(app));
	}
	const way = form(
		() => go(false),
		nameAndFace(input),
		h("button", "button main", t(table ? "entry.sitDown" : "entry.newTable")),
	);
	const others = h(
		"div",
		"row centred",
		table && button(t("entry.justWatch"), () => go(true), "bare"),
		!table && button(t("club.start"), startClub, "bare"),
		table && known && button(t("entry.notMe", { name: known }), someoneElse, "bare"),
		button(t("home"), app.home, "bare"),
	);
	return table
		? invitationScreen(app, { type: "join", table }, way, others)
		: plainScreen(t("home.withFriends"), way, others);
}

/** @param {App} app @param {string} why @param {string} detail @param {string} table */
export function endingScreen(app, why, detail, table) {
	if (why === "bad_name") {
		toast(t("error.otherName"));
		return nameScreen(app, table);
	}
	if (why === "banned") return plainScreen(errorText(why, detail), button(t("home"), app.home, "bare"));
	const again = ["away", "lost_seat", "door_locked", "too_many_watchers"].includes(why);
	return plainScreen(
		maybe(`ending.${why}`) ?? t("ending.other"),
		h("p", "quiet", maybe(`ending.${why}.text`) ?? errorText(why, detail)),
		button(
			t(again ? "entry.sitDown" : "entry.newTable"),
			() => app.show(nameScreen(app, again ? table : "")),
			"main",
		),
		button(t("home"), app.home, "bare"),
	);
}

/** @param {App} app @param {() => void} retry */
export const failureScreen = (app, retry) =>
	plainScreen(
		t("ending.noAnswer"),
		h("p", "quiet", t("net.failed")),
		button(t("retry"), retry, "main"),
		button(t("home"), app.home, "bare"),
	);
