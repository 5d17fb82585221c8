// A card is played by a tap, or by carrying it out of the hand towards the discards.
const SLACK = 12; // a finger wobbles this far in a tap

/** @param {HTMLElement} card @param {HTMLElement} hand @param {() => void} play */
export function draggable(card, hand, play) {
	/** @type {{x: number, y: number} | undefined} */
	let from;
	let carried = false;

	function letGo() {
		from = undefined;
		card.classList.remove("pressed", "carried");
		card.style.translate = "";
	}

	card.onpointerdown = ({ x, y, button, pointerId, isTrusted }) => {
		if (button) return;
		[from, carried] = [{ x, y }, false];
		card.classList.add("pressed");
		if (isTrusted) card.setPointerCapture(pointerId);
	};
	card.onpointermove = ({ x, y }) => {
		if (!from || (!carried && Math.hypot(x - from.x, y - from.y) < SLACK)) return;
		carried = true;
		card.classList.add("carried");
		card.style.translate = `${x - from.x}px ${y - from.y}px`;
	};
	card.onpointerup = ({ y }) => {
		const dropped = from && carried && y < hand.getBoundingClientRect().top;
		letGo();
		if (dropped) play();
	};
	card.onpointercancel = letGo;
	// A key press has no detail. The click that ends a drag is no tap.
	card.onclick = ({ detail }) => (carried && detail) || play();
}
