// A stay in a club. Its socket stays open while the member is at one of its tables, so that each
// seating can take them to the next.
import { closeDialogs } from "../lib/dialog.js";
import { button, h } from "../lib/dom.js";
import { toast } from "../lib/notices.js";
import { chosenName, myFace, myName, noteClub, onChange } from "../lib/player.js";
import { sudden } from "../lib/taps.js";
import { errorText, maybe, t } from "../lib/words.js";
import { Session } from "../net/session.js";
import { clubDoor, codeScreen, door } from "../screens/door.js";
import { play as playAtTable } from "../screens/game.js";
import { sound } from "../table/sound.js";
import { clubRoom } from "./room.js";
import { sharedScreen } from "./shared-screen.js";

/** @typedef {{el: HTMLElement, update(club: ClubView): void}} ClubPart */

/** @param {App} app @param {Entry} entry @param {AbortSignal} movedOn @param {string} [typed] */
export function play(app, entry, movedOn, typed) {
	const hungUp = new AbortController();
	const watching = entry.type === "join_club" && entry.watch;
	/** @type {ClubView | undefined} */
	let club;
	/** @type {ClubPart | undefined} */
	let room;
	/** @type {{code: string, left: AbortController} | undefined} */
	let atTable;
	/** @type {string | undefined} */
	let myTable;
	const introduce = () =>
		watching || session.send({ type: "rename", name: chosenName() || undefined, face: myFace() }, true);
	const session = new Session(entry, {
		view: (view) => show(/** @type {any} */ (view)),
		seated: introduce,
		over,
	});
	movedOn.addEventListener("abort", hangUp);
	onChange(introduce, hungUp.signal);

	function hangUp() {
		hungUp.abort();
		atTable?.left.abort();
		session.close();
		closeDialogs();
	}

	function backToRoom() {
		atTable?.left.abort();
		atTable = undefined;
		if (!room || !club) return;
		sudden(app.show(room.el));
		room.update(club);
	}

	/** @param {string} code */
	function goToTable(code) {
		atTable?.left.abort();
		closeDialogs();
		atTable = { code, left: new AbortController() };
		/** @type {App} */
		const within = { ...app, inClub: true, home: backToRoom, goTo() {} };
		playAtTable(
			within,
			{ type: "join", table: code, name: club?.members[club.you ?? ""]?.name ?? myName(), watch: true },
			atTable.left.signal,
		);
	}

	/** @param {ClubView} view */
	function show(view) {
		if (view.code !== club?.code) app.goTo(`?club=${view.code}${watching ? "&screen" : ""}`);
		if (view.you && (view.code !== club?.code || view.title !== club.title)) noteClub(view.code, view.title);
		session.link = session.link.replace(session.table, view.code);
		session.table = view.code;
		club = view;
		if (!room) {
			room = watching ? sharedScreen(session, hungUp.signal) : clubRoom(app, session, goToTable);
			app.show(room.el);
		}
		room.update(view);
		const mine = view.members[view.you ?? ""]?.table;
		if (mine && mine !== myTable && mine !== atTable?.code) {
			sound("turn");
			goToTable(mine);
		}
		myTable = mine;
	}

	/** @param {string} why @param {string} detail */
	function over(why, detail) {
		hangUp();
		if (!watching && /^(left|removed|closed|no_club|not_member)/.test(why)) noteClub(session.table);
		if (why === "bad_name") toast(t("error.otherName"));
		if (why === "left" || why === "offline") app.home();
		else if ((why === "not_member" && !club) || why === "bad_name") app.show(clubDoor(app, session.table));
		else if (typed && !club) app.show(codeScreen(app, typed, errorText(why, detail)));
		else {
			const text =
				maybe(`clubEnding.${watching && why === "removed" ? "no_club" : why}`) ?? errorText(why, detail);
			app.show(door(t("ending.other"), h("p", "quiet", text), button(t("home"), app.home, "main")));
		}
	}
}
