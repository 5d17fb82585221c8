// The messages of docs/protocol.md, for the type checker alone.
type Color = "r" | "y" | "g" | "b";
type Level = "easy" | "normal" | "hard";
type Rules = Record<string, number | string | boolean>;

interface SeatView {
	name: string;
	cards: number;
	score: number;
	bot?: Level;
	called?: boolean;
	catchable?: boolean;
	away?: boolean;
	leaves_at?: number;
	stand_in?: boolean;
	ready?: boolean;
	wins?: number;
}

interface Result {
	id: string;
	points: number;
	names: Record<string, string>;
	scores: Record<string, number>;
	hands: Record<string, string[]>;
	values: Record<string, number[]>;
	winner?: number;
	final?: boolean;
	commitment?: string;
	seed?: string;
	replay?: string;
}

interface View {
	phase: "lobby" | "playing" | "round_over" | "match_over";
	step: number;
	host: number;
	rules: Rules;
	more_rules?: Rules;
	seats: Record<string, SeatView>;
	you?: number;
	hand?: string[];
	playable?: string[];
	swaps?: string[];
	shown?: { seat: number; hand: string[] };
	hint?: { move: string; why: string; card?: string; color?: Color; target?: number };
	penalty?: number;
	suspect?: number;
	suspect_color?: Color;
	can?: string[];
	may?: string[];
	drawn?: string;
	call_by?: number;
	queued?: boolean;
	round?: number;
	commitment?: string;
	top?: string;
	color?: Color;
	turn?: number;
	direction?: number;
	pile?: number;
	deadline?: number;
	idle_at?: number;
	paused?: boolean;
	watchers?: number;
	waiting?: string[];
	unranked?: boolean;
	result?: Result;
}

// Each kind of event has only some of these fields.
interface GameEvent {
	type: string;
	seat: number;
	card: string;
	color?: Color;
	target: number;
	count: number;
	why: string;
	name: string;
	text: string;
	direction: number;
	lead: number;
	guilty: boolean;
	winner?: number;
	points?: number;
}

type Command = { type: string } & Record<string, unknown>;

/** A piece of the page that keeps its nodes, and is told of each new view. */
interface Part {
	el: HTMLElement;
	update(view: View, events: GameEvent[]): void;
	tick?(now: number): void;
	/** What each key does, by its name in lower case. */
	keys?: Record<string, () => unknown>;
}
