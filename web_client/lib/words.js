// Every word that the page shows or speaks. To translate it, change this module alone.

/** @param {number} n @param {string} thing */
const some = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

/** A name keeps its own direction, whatever its script. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

export const colorNames = { r: "Red", y: "Yellow", g: "Green", b: "Blue" };

/** @type {Record<string, string>} */
const faces = { S: "Skip", R: "Reverse", D: "Draw Two", W: "Wild", W4: "Wild Draw Four" };

/** @param {string} card */
export const cardName = (card) =>
	faces[card] ?? `${colorNames[/** @type {Color} */ (card[0])]} ${faces[card[1]] ?? card[1]}`;

/** @type {Record<Level, string>} */
export const levels = { easy: "Easy", normal: "Normal", hard: "Hard" };

export const words = {
	title: "Four Colors",
	tagline: "Match the colour. Empty your hand.",
	close: "Close",
	cancel: "Cancel",
	menu: "Menu",
	home: "Home",
	playNow: "Play now",
	opponents: "Bots",
	level: "Level",
	defaultName: "Player",
	resume: "Back to your game",
	haveCode: "Have a code?",
	join: "Join",
	guide: "How to play",
	stats: "Your stats",
	keys: "Keyboard",
	sound: "Sound",
	chat: "Chat",
	message: "Message",
	send: "Send",
	muteChat: "Mute chat and reactions",
	reset: "Reset",
	resetQuestion: ["Reset your stats?", "The figures on this device go back to zero.", "Reset"],
	newMatch: "New match",
	restartQuestion: ["Start a new match?", "This one ends for everyone, with no winner.", "Start again"],
	moveSeat: "Change device",
	moveHow: "Open this link on the other device, or type the code there. It works once, for five minutes.",
	share: "Share",
	qr: "QR code of the link",
	withFriends: "Play with friends",
	yourName: "Your name",
	invited: "You are invited to a table",
	sitDown: "Sit down",
	justWatch: "Just watch",
	newTable: "New table",
	connecting: "Finding your table…",
	reconnecting: "Connection lost. Reconnecting…",
	unreachable: "Cannot reach the server. Trying again…",
	noSockets: "The server answers, but a proxy on the way does not pass WebSockets. Trying again…",
	notSent: "You are offline, so that was not sent.",
	maybeLost: "The connection dropped, so your last tap may not have arrived.",
	moveHeld: "You are offline. That move will be sent when you are back.",
	movedOn: "The game moved on while you were offline.",

	lobby: "Your table",
	players: "Players",
	invite: "Invite friends",
	link: "Link to this table",
	copy: "Copy link",
	copied: "Link copied.",
	selected: "The link is selected: copy it from there.",
	localLink:
		"This link works only on this computer. To share one, open the game at this computer’s network address, or start the server with --public-url.",
	code: "Code",
	freeSeat: "Free seat",
	addBot: "Add bot",
	fill: "Fill empty seats with bots",
	start: "Start",
	rematch: "Rematch",
	remove: "Remove",
	leave: "Leave the table",
	rules: "House rules",
	leaveQuestion: ["Leave the table?", "You give up your seat and your cards.", "Leave"],

	you: "You",
	host: "Host",
	bot: "Bot",
	away: "Away",
	standIn: "Stand-in",
	isReady: "Ready",
	one: "ONE!",
	hand: "Your hand",
	draw: "Draw",
	keep: "Keep",
	call: "1: call last card",
	callKey: "1",
	catch: "Catch!",
	nothingToCall: "Press this when you are about to hold one card, or to catch someone who forgot.",
	board: "Leaderboard",
	boardChoices: {
		by: { label: "Rank by", options: { points: "Points", wins: "Wins" } },
		period: { label: "Period", options: { all: "All time", week: "This week" } },
		games: { label: "Games", options: { people: "People", all: "Bots too" } },
	},
	boardColumns: ["#", "Name", "Won", "Lost", "Points"],
	boardEmpty: "Nobody is here yet. Finish a round to be the first.",
	unlist: "Take me off the board",
	relist: "Put me back on the board",
	unlistQuestion: [
		"Leave the leaderboard?",
		"Your figures are erased, and your rounds stop counting.",
		"Take me off",
	],
	failed: "The server did not answer. Try again.",
	replay: "Replay",
	lastReplay: "Replay last round",
	replayControls: {
		back: "Previous move",
		play: "Play",
		pause: "Pause",
		next: "Next move",
		move: "Move",
		link: "Share this replay",
		save: "Download this replay",
	},
	fair: "Is the deal fair?",
	commitment: "Commitment",
	seed: "Seed",
	hint: "Hint",
	unranked: "unranked",
	pickSeat: "Swap hands with…",
	challenge: "Challenge",
	jumpNow: "You can jump in!",
	preset: "Preset",
	custom: "Custom",
	on: "On",
	off: "Off",
	pickColor: "Choose a colour",
	yourTurn: "Your turn",
	mustDraw: "Your turn: draw a card",
	playOrKeep: "Play it or keep it",
	callNow: "Last card: press 1!",
	paused: "Paused until a player returns",
	clockwise: "Play goes clockwise",
	anticlockwise: "Play goes anticlockwise",
	standingIn: "A bot is playing for you.",
	back: "I’m back",
	wait: "Wait longer",
	askStandIn: "Let a bot play",
	watching: "You are watching.",
	queued: "You will get a seat when one is free at a deal.",
	sit: "Ask for a seat",
	ready: "Next round",
	waitingForOthers: "Waiting for the others",
	noWinner: "The game ended: too few players are left",
	score: "Score",
};

/** @type {Record<string, (...values: any[]) => string>} */
export const say = {
	cards: (n) => some(n, "card"),
	points: (n) => `${n} pts`,
	botLevel: (level) => `${level} bot`,
	levelFor: (seat) => `Level of a bot for seat ${seat}`,
	removeName: (name) => `Remove ${name}`,
	waitingFor: (name) => `Waiting for ${name} to start`,
	watchers: (n, waiting) => `${n} watching${waiting ? `. Waiting for a seat: ${waiting}` : ""}`,
	round: (n, target) => (target ? `Round ${n} · to ${target}` : "One round"),
	turnOf: (name) => `${name}’s turn`,
	pile: (n) => `Draw pile, ${some(n, "card")}`,
	top: (card, color) => `Top card: ${card}. Colour: ${color}.`,
	leavesIn: (name, time) => `${name} is away, and leaves in ${time}.`,
	idle: (name) => `${name} has not moved for a minute.`,
	won: (name, me, final) => `${me ? "You win" : `${name} wins`} the ${final ? "match" : "round"}!`,
	adds: (parts, total) => `${parts.length > 1 ? `${parts.join(" + ")} = ` : ""}${some(total, "point")}`,
	nextIn: (s) => `Next round in ${s}`,
	played: (n) => (n ? `${some(n, "card")} can be played.` : ""),
	drew: (cards) => `New in your hand: ${cards.join(", ")}.`,
	canCatch: (name) => `${name} can be caught!`,
	tabTitle: (title) => `▶ Your turn · ${title}`,
	take: (n) => `Take ${n}`,
	penalty: (n, stack) => (stack ? `Stack a card, or take ${n}` : `Your turn: take ${n}`),
	accuse: (name, color) => `Was ${name} holding a ${color.toLowerCase()} card?`,
	stakes: (n) => `If so, they take ${n}. If not, you take ${n + 2}.`,
	held: (name) => `${name} was holding`,
	newHand: (cards) => `Your hand is now: ${cards.join(", ")}.`,
	sealed: (commitment) => `Deal ${commitment.slice(0, 12)}…`,
	wins: (n) => `${n} ${n === 1 ? "match" : "matches"} won`,
	season: (n) => `Season ${n}`,
	moveOf: (n, all) => (n ? `Move ${n} of ${all}` : "The deal"),
	catchName: (name) => `Catch! ${name}`,
};

/** @param {string} name */
export const removeQuestion = (name) => [`Remove ${name}?`, "They cannot come back to this table.", "Remove"];

export const presetNames = {
	classic: "Classic",
	quick: "Quick",
	friendly: "Friendly",
	strict: "Strict",
	party: "Party",
};

/** A rule's name, its meaning, and for a choice each value's name and meaning.
 * @type {Record<string, [string, string, Record<string, string[]>?]>} */
export const ruleWords = {
	target: ["Points to win", "0 makes a match one round."],
	starting_hand: ["Cards dealt", "How many each player starts with."],
	turn_seconds: ["Seconds a turn", "From 5 to 300; 0 is no clock."],
	last_call: [
		"Last-card call",
		"",
		{
			auto: ["Take two", "Forget to call for 3 seconds, and you take two cards."],
			catch: ["Get caught", "After 3 seconds anyone can catch you, until the next move. Then you take two."],
			off: ["No call", "Nobody has to call their last card."],
		},
	],
	wild_four: [
		"Wild Draw Four",
		"",
		{
			free: ["Any time", "It can be played whatever you hold."],
			strict: ["Last resort", "Only when you hold no card of the current colour."],
			challenge: [
				"Challenge",
				"If its player held the current colour, a challenge makes them take the four. If not, you take six.",
			],
		},
	],
	stacking: ["Stacking", "Answer +2 with +2, or +4 with +4. Whoever cannot takes them all."],
	seven_zero: ["Seven-zero", "A 7 swaps hands with a player you choose. A 0 passes every hand along."],
	jump_in: ["Jump-in", "Play the top card’s exact twin at once, even out of turn."],
	draw_until_playable: ["Draw until playable", "A draw goes on until a card fits."],
	play_drawn: ["Play after drawing", "A drawn card that fits can be played at once."],
};

/** @param {string} rule @param {Rules} rules */
export const ruleMeaning = (rule, rules) => ruleWords[rule][2]?.[`${rules[rule]}`]?.[1] ?? ruleWords[rule][1];

/** @type {Record<string, string>} */
const reasons = {
	go_out: "it is your last card",
	stuck: "nothing can be played",
	challenge: "they very likely held that colour",
	stack: "it passes the penalty on",
	jump_in: "it is a free turn",
	swap: "you get a shorter hand",
	hold_on: "your cards are worth more later",
	only_card: "it is the only card that fits",
	chain: "it starts a run that could take you out",
	attack: "the next player is close to going out",
	again: "you get another turn",
	they_lack: "the next to play probably lacks that colour",
	long_color: "you hold most of that colour",
	shape: "it leaves you the best hand",
};

/** @param {NonNullable<View["hint"]>} hint @param {string} [swapWith] */
export function hintText({ move, why, card, color }, swapWith) {
	const more = color ? ` as ${colorNames[color]}` : swapWith ? ` and swap with ${isolated(swapWith)}` : "";
	const plain = { draw: words.draw, keep: words.keep, challenge: words.challenge }[move];
	return `Hint: ${plain ?? `${cardName(card ?? "")}${more}`}, because ${reasons[why]}.`;
}

export const fairWords = [
	"At each deal the server picks a secret seed, and shows you its commitment: the seed’s SHA-256 hash. When the round is won it reveals the seed. Download the replay and run “four-colors verify FILE” to check the deal, each reshuffle and every move.",
	"This proves that the order of the cards was fixed before the first move and never changed. It does not prove that the server chose its seed blindly, or that whoever runs it did not look.",
	"The deck starts as red, yellow, green, then blue, each as one 0 and two each of 1–9, Skip, Reverse and Draw Two; then four Wilds and four Wild Draw Fours.",
	"Shuffle n (0 for the deal) hashes the texts “seed:n:0”, “seed:n:1” and so on with SHA-256, and reads the hashes as 32-bit big-endian numbers. For each place i, from the last down to 1, it takes the next number x below 2³² − (2³² mod (i + 1)), and swaps places i and x mod (i + 1).",
	"Seats take whole hands from the front, in order. Cards are then turned up until a number shows. A reshuffle takes all the discards but the top one, oldest first, and puts them under the pile.",
];

/** What pops up where a card lands. */
export const pops = {
	skipped: "Skipped",
	reversed: "Reverse",
	time_out: "Time!",
	caught: "Caught!",
	missed_call: "Missed Last Card!",
	jumped_in: "Jump in!",
	swapped: "Swap!",
	rotated: "Pass it on!",
	challenged: "Challenge!",
};

export const statNames = {
	rounds: "Rounds played",
	wins: "Rounds won",
	matches: "Matches won",
	best: "Best round",
	streak: "Rounds won in a row",
	bestStreak: "Best streak",
};

export const keyWords = [
	["← →", "Choose a card"],
	["Enter, Space", "Play it"],
	["D", "Draw, or take a penalty"],
	["P", "Keep the drawn card"],
	["1, C", "Call your last card, or catch"],
	["R, Y, G, B", "Name a colour"],
	["X", "Challenge a Wild Draw Four"],
	["J", "Jump in"],
	["H", "Hint, in a game against bots"],
	["Esc", "Cancel"],
	["N", "New match"],
	["M", "Sound on or off"],
	["?", "This list"],
];

/** Each topic is lines of example cards and text. @type {(rules?: Rules) => Record<string, string[][]>} */
export const guideWords = (rules) => ({
	"Your turn": [
		[
			"r7 r2 b2",
			"Match the top card’s colour, number or symbol. The first to run out of cards wins the round.",
		],
		[
			"",
			`Or draw ${rules?.draw_until_playable ? "until a card fits" : "a card"}. ${rules?.play_drawn === false ? "That ends your turn." : "If it fits, play it or keep it."}`,
		],
	],
	"The cards": [
		["gS", "Skip: the next player loses their turn."],
		["yR", "Reverse: play turns around. With two players, you go again."],
		["bD", "Draw Two: the next player takes two and loses their turn."],
		["W", "Wild: goes on anything, and you choose the colour."],
		["W4", "Wild Draw Four: a Wild, and the next player takes four and loses their turn."],
	],
	"At this table": [
		rules?.stacking && ["rD gD", ruleWords.stacking[1]],
		rules?.seven_zero && ["y7 b0", ruleWords.seven_zero[1]],
		rules?.jump_in && ["g5 g5", ruleWords.jump_in[1]],
		rules && rules.wild_four !== "free" && ["W4", ruleMeaning("wild_four", rules)],
		rules?.last_call === "catch" && ["", ruleMeaning("last_call", rules)],
	].filter((line) => Array.isArray(line)),
	"Your last card": [
		[
			"",
			rules?.last_call === "off"
				? "This table has no call."
				: "Press 1 before you play your second-last card, or within 3 seconds after. If you forget, it can cost you two cards. Bots forget too: when the button says Catch!, press it.",
		],
	],
	Scoring: [
		[
			"g9 rS W",
			`The winner scores everyone else’s cards: numbers as shown, action cards 20, wilds 50. ${rules?.target === 0 ? "One round decides the match." : `The first to ${rules?.target ?? 250} wins the match.`}`,
		],
	],
	Controls: [
		["", "Tap a raised card to play it, and the pile to draw. With a keyboard, press ? for the keys."],
	],
	Advice: [
		["", "Call early, and you cannot be late."],
		["", "Watch who is next: Skips and draw cards hurt most when that hand is short."],
		["", "Use a matching number to switch to the colour that you hold most of, and finish with your wilds."],
		["", "Do not sit on action cards. If someone else goes out, they score them."],
	],
});

/** Why a stay at a table ended, or never began. @type {Record<string, string[]>} */
export const endings = {
	no_table: ["This table is gone", "The link is mistyped, or the table has closed."],
	closed: ["The table has closed", "Everyone has left, or it went unused for too long."],
	removed: ["You were removed", "The host has removed you from this table."],
	away: ["You were away too long", "Your seat was given up, but you can join again."],
	lost_seat: ["Your seat is gone", "It was given up while you were offline. You can join again."],
	moved: ["Your seat has moved", "You are now playing on another browser or device."],
	no_replay: ["This replay is gone", "The link is mistyped, or the replay has expired."],
	other: ["Cannot join"],
};

/** @type {Record<string, string>} */
const errors = {
	stale: "Too late: the game had moved on.",
	not_your_turn: "It is not your turn yet.",
	not_playable: "That card cannot be played now.",
	not_playing: "The round is over.",
	call_first: "Press 1 to call your last card first.",
	no_call: "Too late to call.",
	no_catch: "Too late: there is nobody to catch.",
	too_few: "A match needs two players. Add a bot or invite a friend.",
	not_host: "Only the host can do that.",
	too_chatty: "Not so fast. Try again in a moment.",
	no_hint: "Hints are for your own move, in a game against bots.",
	bad_name: "Please type a name.",
	store_down: "The server cannot save just now. Try again in a moment.",
};

/** @param {string} code @param {string} [message] the server's own words, for the rarer errors */
export const errorText = (code, message = "") => errors[code] ?? message;

/**
 * One line for the log and for screen readers.
 * @param {GameEvent} e @param {(seat: number) => string} name @param {number} [you]
 */
export function eventText(e, name, you) {
	const me = e.seat === you;
	const who = me ? "You" : name(e.seat);
	const cards = some(e.count, "card");
	/** @type {Record<string, () => string | undefined>} */
	const lines = {
		dealt: () => `New deal. ${e.lead === you ? "You lead" : `${name(e.lead)} leads`}.`,
		play: () => `${who} played ${cardName(e.card)}${e.color ? ` and chose ${colorNames[e.color]}` : ""}.`,
		took: () =>
			({
				draw: e.count ? `${who} drew ${cards}.` : `${who} found no card to draw.`,
				missed_call: `${who}: Missed Last Card! +${e.count}`,
			})[e.why] ?? `${who} took ${cards}.`,
		keep: () => `${who} kept the card.`,
		time_out: () => `${who} ran out of time.`,
		skipped: () => `${who} missed a turn.`,
		reversed: () => `${e.direction > 0 ? words.clockwise : words.anticlockwise}.`,
		reshuffled: () => "The discards were shuffled into a new pile.",
		called: () => `${who} called ONE!`,
		catch: () => `${who} caught ${e.target === you ? "you" : name(e.target)}!`,
		penalty: () => `${who} ${me ? "face" : "faces"} +${e.count}.`,
		challenged: () => `${who} challenged, and ${e.guilty ? "won" : "lost"}.`,
		swapped: () => `${who} swapped hands with ${e.target === you ? "you" : name(e.target)}.`,
		rotated: () => "Every hand moved one seat on.",
		jumped_in: () => `${who} jumped in!`,
		sat: () => `${who} sat down.`,
		left: () => `${isolated(e.name)} ${e.why === "removed" ? "was removed" : "left"}.`,
		stood_in: () => `A bot is playing for ${me ? "you" : who}.`,
	};
	return lines[e.type]?.() ?? "";
}
