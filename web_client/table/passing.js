// Passing one device round the table: whose hand it shows, and when a cover hides that.
import { device } from "../lib/storage.js";

const LINGER_MS = 700; // for a card that has just been played or drawn to land

export const usesCover = () => device.recall("cover", true);

/** @param {() => Session} partyOf @param {() => void} redraw @param {AbortSignal} ended */
export function passing(partyOf, redraw, ended) {
	let [deal, settledAt, pickedUpAt, timer] = ["", -1, -1, 0];
	ended.addEventListener("abort", () => clearTimeout(timer));

	/** @param {number | undefined} seat */
	const sessionAt = (seat) => partyOf().sessions.find(({ view }) => seat !== undefined && view?.you === seat);

	/** @param {import("../net/session.js").Session} next */
	function handTo(next) {
		const party = partyOf();
		[party.holder, party.covered] = [next, usesCover()];
		settledAt = next.view?.step ?? -1;
		clearTimeout(timer);
		timer = 0;
	}

	/** The first of our players whose turn will come, unless a card changes that. @param {View} view */
	const firstToPlay = ({ turn = 0, direction = 1 }) =>
		[0, 1, 2, 3].map((steps) => sessionAt((turn + steps * direction + 4) % 4)).find(Boolean);

	/** Whoever of ours should have the device now, if that is not its holder. */
	function due() {
		const { holder } = partyOf();
		const { view } = holder;
		const next = sessionAt(view?.turn);
		// The holder keeps it for as long as they can still call their last card.
		const waits = !view || view.call_by || view.step === settledAt || next?.view?.step !== view.step;
		return !waits && next !== holder && !view.seats[view.turn ?? -1].stand_in ? next : undefined;
	}

	function handOver() {
		timer = 0;
		const next = due();
		if (!next) return;
		handTo(next);
		pickUp();
		redraw();
	}

	/** The server allows time for passing the device, until it is told that this is over. */
	function pickUp() {
		const { holder, covered } = partyOf();
		const { turn, you, step = 0, deadline } = holder.view ?? {};
		if (covered || turn !== you || !deadline || step === pickedUpAt) return;
		pickedUpAt = step;
		holder.send({ type: "pick_up" }, true);
	}

	/** Call this on each view of any of our players. */
	function follow() {
		const party = partyOf();
		const { view } = party.holder;
		if (!view || party.sessions.length < 2) return;
		if (view.phase !== "playing") {
			party.covered = false;
			return;
		}
		// Everyone has been looking at the result, or the page has only just opened.
		if (view.commitment !== deal || view.you === undefined) {
			const first = firstToPlay(view);
			const allHere = party.sessions.every((one) => one.view?.commitment === view.commitment);
			party.covered = usesCover() && view.you !== undefined;
			if (first && allHere) {
				deal = view.commitment ?? "";
				handTo(first);
				settledAt = -1;
			}
		} else if (due()) timer ||= setTimeout(handOver, party.covered ? 0 : LINGER_MS);
		pickUp();
	}

	return {
		follow,
		/** The holder has the device. */
		uncover() {
			const party = partyOf();
			[party.covered, deal] = [false, party.view?.commitment ?? ""];
			if (party.view?.may?.includes("back")) party.send({ type: "back" }, true);
			pickUp();
			redraw();
		},
		/** Someone wants their hand out of turn. Says whether that seat is one of ours. @param {number} seat */
		askFor(seat) {
			const next = sessionAt(seat);
			if (!next || next === partyOf().holder || next.view?.phase !== "playing") return false;
			handTo(next);
			pickUp();
			redraw();
			return true;
		},
	};
}
