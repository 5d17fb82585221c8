// Short names for the type checker. What is on the wire comes from net/wire.d.ts.
type Rules = Record<string, number | string | boolean>;
type View = Omit<Wire.View, "rules"> & {
	rules: Rules;
	/** The page's own: on a shared device, this hand is hidden, and its fields are left out. */
	covered?: boolean;
};
type SeatView = Wire.SeatView;
type Result = Wire.Result;
type Command = Wire.Command;
/** A player that this browser may become: one who is `moving` from another device, or is `inCookie`. */
type Claim = { token: string; moving?: boolean; inCookie?: boolean };
type Entry = Wire.Create | Wire.Join | Wire.FindTable | Wire.CreateClub | Wire.JoinClub;
type ClubView = Omit<Wire.ClubView, "rules"> & { rules: Rules };
type Move = Omit<Wire.Play, "step"> | { type: "draw" | "keep" | "challenge" };
type Color = NonNullable<View["color"]>;
type Level = NonNullable<SeatView["bot"]>;
type CallTerms = Pick<View, "call_ms">;

type FieldsOf<Union> = Union extends unknown ? keyof Union : never;
type FieldOf<Union, Name> = Union extends unknown ? NonNullable<Union[Name & keyof Union]> : never;
type AnyEvent = NonNullable<Wire.Patch["events"]>[number];
/** It has the fields of every kind of event, so that they can be named before the kind is known. */
type GameEvent = { [Name in FieldsOf<AnyEvent>]: FieldOf<AnyEvent, Name> };

/** A piece of the page that keeps its nodes, and is told of each new view. */
interface Part {
	el: HTMLElement;
	update(view: View, events: GameEvent[]): void;
	tick?(now: number): void;
	/** What each key does, by its name in lower case. */
	keys?: Record<string, () => unknown>;
}

/** The same, in a club. */
interface ClubPart {
	el: HTMLElement;
	update(club: ClubView): void;
}

/** What the lobby and the table share. */
interface TableContext {
	app: App;
	session: Session;
	chat: ReturnType<typeof import("./table/chat.js").chatPanel>;
	ended: AbortSignal;
	leavePodium(): void;
	passing: ReturnType<typeof import("./table/passing.js").passing>;
	/** The last move's events, if this screen replaces one that showed them. */
	earlier: GameEvent[];
}

/** How a club shows its tables. */
interface Tables {
	/** The place at a table for what the club has to ask. */
	notice: HTMLElement;
	/** What ends the match at this table, if the club lets this member do that. */
	finisher(table: string): (() => void) | undefined;
	/** The code of the table that is on the screen. */
	showing(): string | undefined;
	/** `slots` are the players on this device who have a seat there. */
	show(entry: Wire.Join, slots?: number[]): void;
	/** More of them have been given a seat at the table that is on the screen. */
	bring(slots: number[]): void;
	leave(): void;
	backToClub(): void;
	/** The club that a table led to cannot be entered, which must not cost the match. */
	goOnAlone(): void;
}

/** The ways from one screen to another. */
interface App {
	show(screen: HTMLElement | Part): HTMLElement;
	/** At a club's table, home is the club. */
	home(): void;
	/** Ask to be vouched for as the absent person whom this entry names. */
	reclaim(entry: Wire.Join | Wire.JoinClub): void;
	inClub?: boolean;
	clubNotice?: HTMLElement;
	finishInClub?: Tables["finisher"];
	/** `typed` is the code as the user typed it, which they get back if it is wrong. */
	enter(entry: Entry, typed?: string): void;
	claimPlayer(secret: Claim | { code: string }, typed?: string): void;
	/** Put this query in the address bar. */
	goTo(query: string): void;
}

type Session = import("./net/party.js").Party;

/** The catalogue for a chosen language, or with none for the browser's. See choose-language.js. */
declare var chooseLanguage: (wanted: string) => string;
