// Written by `make format`.
declare namespace Wire {
	type Command = Create | Join | FindTable | CreateClub | JoinClub | Ping | Reclaim | Listing | SavePlayer | ErasePlayer | ReplaceToken | OfferPlayer | ClaimPlayer | WatchPlayers | Recap | ShowReplay | MakeClub | Split | OfferScreen | ClaimScreen | Looking | SubscribePush | UnsubscribePush | Report | Operate | SetRules | AddBot | Arrange | Remove | Start | Play | Draw | Keep | Challenge | Call | Catch | Ready | OneMore | PickUp | Back | StandIn | Wait | Sit | AskHint | Say | React | Leave | Rename | Lock | Hold | Pause | SetPace | Hurry | AskSeat | GiveSeat | Finish | TakeTurns | GiveTime | SeatAll | SitOut | OpenTable | TakeSeat | SetTournament | SetTitle | SetRole | NewLink | DeleteClub | Readmit | SetNextGame | Coming | Nudge | Silence | MarkUnread;
	type Message = Welcome | Patch | Error | Pong | MoveCode | Player | Reclaiming | Screen | Nudged | RecapEvent | ReplayViews | Notice | Overview | Bye;
	type Create = {
		type: "create";
		name: string;
		token?: string;
		rules?: Rules;
		bots?: Array<"easy" | "hard" | "normal">;
		face?: number;
		grace?: boolean;
		daily?: boolean;
		day?: string;
		challenge?: number;
		program?: boolean;
		try_id?: string;
		as_saved?: Array<"face" | "name">;
		device?: string;
	};
	type Rules = {
		target?: number;
		starting_hand?: number;
		turn_seconds?: number;
		last_call?: "auto" | "catch" | "off";
		stacking?: boolean;
		play_drawn?: boolean;
		draw_until_playable?: boolean;
		wild_four?: "challenge" | "free" | "strict";
		seven_zero?: boolean;
		jump_in?: boolean;
		teams?: boolean;
		cross_stacking?: boolean;
		must_play?: boolean;
		finish_on?: "any" | "number";
		call_penalty?: number;
		first_card?: "any" | "number";
		match_seconds?: number;
		same_number?: boolean;
	};
	type Join = {
		type: "join";
		table: string;
		name?: string;
		token?: string;
		watch?: boolean;
		resume?: boolean;
		face?: number;
		grace?: boolean;
		unless_away?: boolean;
		screen?: boolean;
		program?: boolean;
		as_saved?: Array<"face" | "name">;
		device?: string;
	};
	type FindTable = {
		type: "find_table";
		name: string;
		token?: string;
		face?: number;
		grace?: boolean;
		program?: boolean;
		as_saved?: Array<"face" | "name">;
	};
	type CreateClub = {
		type: "create_club";
		title: string;
		name: string;
		token?: string;
		rules?: Rules;
		face?: number;
		program?: boolean;
		as_saved?: Array<"face" | "name">;
		device?: string;
	};
	type JoinClub = {
		type: "join_club";
		club: string;
		name?: string;
		token?: string;
		watch?: boolean;
		resume?: boolean;
		face?: number;
		unless_away?: boolean;
		program?: boolean;
		as_saved?: Array<"face" | "name">;
		device?: string;
	};
	type Ping = {
		type: "ping";
		page?: string;
	};
	type Reclaim = {
		type: "reclaim";
		code: string;
		name: string;
		token: string;
		action?: "ask" | "check" | "withdraw";
	};
	type Listing = {
		type: "listing";
		token: string;
		listed: boolean;
	};
	type SavePlayer = {
		type: "save_player";
		token: string;
		name?: string;
		face?: number;
		stats?: Stats;
		reset_stats?: boolean;
		change?: Record<string, unknown>;
	};
	type Stats = {
		rounds?: number;
		wins?: number;
		matches?: number;
		best?: number;
		streak?: number;
		best_streak?: number;
	};
	type ErasePlayer = {
		type: "erase_player";
		token: string;
	};
	type ReplaceToken = {
		type: "replace_token";
		token: string;
		new_token?: string;
	};
	type OfferPlayer = {
		type: "offer_player";
		token: string;
	};
	type ClaimPlayer = {
		type: "claim_player";
		code: string;
	};
	type WatchPlayers = {
		type: "watch_players";
		tokens?: Array<string>;
		day?: string;
	};
	type Recap = {
		type: "recap";
	};
	type ShowReplay = {
		type: "show_replay";
		text: string;
		more?: boolean;
	};
	type MakeClub = {
		type: "make_club";
		title: string;
	};
	type Split = {
		type: "split";
		title: string;
	};
	type OfferScreen = {
		type: "offer_screen";
	};
	type ClaimScreen = {
		type: "claim_screen";
		code: string;
	};
	type Looking = {
		type: "looking";
		on: boolean;
	};
	type SubscribePush = {
		type: "subscribe_push";
		token: string;
		endpoint: string;
		p256dh: string;
		auth: string;
		language?: string;
		origin?: string;
	};
	type UnsubscribePush = {
		type: "unsubscribe_push";
		token: string;
		endpoint?: string;
	};
	type Report = {
		type: "report";
		who: string;
	};
	type Operate = {
		type: "operate";
		password: string;
		action?: "ban" | "close" | "dismiss" | "look" | "new_season" | "notice" | "unban" | "vouch";
		subject?: string;
	};
	type SetRules = {
		type: "set_rules";
		rules: Rules;
	};
	type AddBot = {
		type: "add_bot";
		level?: "easy" | "hard" | "normal";
		seat?: number;
	};
	type Arrange = {
		type: "arrange";
		swap?: [number, number];
	};
	type Remove = {
		type: "remove";
		seat?: number;
		who?: string;
	};
	type Start = {
		type: "start";
		fill?: boolean;
		restart?: boolean;
		without_absent?: boolean;
	};
	type Play = {
		type: "play";
		step: number;
		card: string;
		color?: "b" | "g" | "r" | "y";
		target?: number;
		call?: boolean;
		also?: Array<string>;
	};
	type Draw = {
		type: "draw";
		step: number;
	};
	type Keep = {
		type: "keep";
		step: number;
	};
	type Challenge = {
		type: "challenge";
		step: number;
	};
	type Call = {
		type: "call";
	};
	type Catch = {
		type: "catch";
		seat?: number;
	};
	type Ready = {
		type: "ready";
	};
	type OneMore = {
		type: "one_more";
		on?: boolean;
	};
	type PickUp = {
		type: "pick_up";
	};
	type Back = {
		type: "back";
	};
	type StandIn = {
		type: "stand_in";
		seat: number;
	};
	type Wait = {
		type: "wait";
		seat: number;
	};
	type Sit = {
		type: "sit";
		want?: boolean;
	};
	type AskHint = {
		type: "hint";
	};
	type Say = {
		type: "say";
		text: string;
	};
	type React = {
		type: "react";
		emoji: "🎉" | "👍" | "😂" | "😈" | "😭" | "😮";
		to?: number;
	};
	type Leave = {
		type: "leave";
	};
	type Rename = {
		type: "rename";
		name?: string;
		face?: number;
	};
	type Lock = {
		type: "lock";
		locked: boolean;
	};
	type Hold = {
		type: "hold";
		on: boolean;
	};
	type Pause = {
		type: "pause";
	};
	type SetPace = {
		type: "set_pace";
		pace: "fast" | "normal" | "slow";
	};
	type Hurry = {
		type: "hurry";
	};
	type AskSeat = {
		type: "ask_seat";
		seat: number;
	};
	type GiveSeat = {
		type: "give_seat";
		who: string;
		agree?: boolean;
	};
	type Finish = {
		type: "finish";
		table?: string;
	};
	type TakeTurns = {
		type: "take_turns";
		on: boolean;
	};
	type GiveTime = {
		type: "give_time";
		who: string;
		time: "double" | "unlimited" | "usual";
	};
	type SeatAll = {
		type: "seat_all";
		fill?: boolean;
		without_absent?: boolean;
		tables?: Array<Array<string>>;
	};
	type SitOut = {
		type: "sit_out";
		on: boolean;
	};
	type OpenTable = {
		type: "open_table";
	};
	type TakeSeat = {
		type: "take_seat";
		table: string;
	};
	type SetTournament = {
		type: "set_tournament";
		seatings: number;
		seconds?: number;
	};
	type SetTitle = {
		type: "set_title";
		title: string;
	};
	type SetRole = {
		type: "set_role";
		who: string;
		role: "cohost" | "host" | "member";
	};
	type NewLink = {
		type: "new_link";
	};
	type DeleteClub = {
		type: "delete_club";
	};
	type Readmit = {
		type: "readmit";
		who: string;
	};
	type SetNextGame = {
		type: "set_next_game";
		at?: number;
		weekly?: boolean;
		zone?: string;
		offset?: string;
	};
	type Coming = {
		type: "coming";
		on: boolean;
	};
	type Nudge = {
		type: "nudge";
	};
	type Silence = {
		type: "silence";
		on: boolean;
	};
	type MarkUnread = {
		type: "mark_unread";
		since?: number;
	};
	type Welcome = {
		type: "welcome";
		protocol: number;
		table: string;
		token: string;
		now: number;
		view: View;
		link?: string;
	};
	type View = {
		you?: number;
		hand?: Array<string>;
		playable?: Array<string>;
		swaps?: Array<string>;
		can?: Array<"call" | "catch" | "challenge" | "draw" | "keep">;
		may?: Array<"add_bot" | "arrange" | "ask_seat" | "back" | "finish" | "give_seat" | "give_time" | "hint" | "hold" | "hurry" | "invite" | "lock" | "make_club" | "offer_screen" | "one_more" | "pause" | "ready" | "remove" | "report" | "restart" | "say" | "set_pace" | "set_rules" | "sit" | "split" | "start" | "take_turns">;
		drawn?: string;
		call_by?: number;
		shown?: Shown;
		hint?: Hint;
		queued?: boolean;
		me?: string;
		gave?: Shown;
		new_club?: string;
		to_answer?: Array<string>;
		claim?: Claim;
		taken_back_at?: number;
		onward?: "club" | "find_table" | "ladder" | "lobby" | "next_step" | "rematch" | "share" | "start" | "try_again";
		offers?: Array<"hints" | "hold" | "home" | "leave" | "lobby" | "make_club" | "pause" | "players" | "skip_podium" | "try_again">;
		absent?: Array<string>;
		stand_in_moves?: number;
		club?: string;
		companions?: Record<string, Array<string>>;
		phase: "lobby" | "match_over" | "playing" | "round_over";
		step: number;
		host: number;
		rules: Rules;
		seats: Record<string, SeatView>;
		round?: number;
		commitment?: string;
		top?: string;
		color?: "b" | "g" | "r" | "y";
		turn?: number;
		direction?: number;
		pile?: number;
		penalty?: number;
		suspect?: number;
		suspect_color?: "b" | "g" | "r" | "y";
		deadline?: number;
		idle_at?: number;
		paused?: boolean;
		unranked?: boolean;
		result?: Result;
		call_ms?: number;
		wrong_challenge?: number;
		next?: number;
		of_club?: boolean;
		screens?: number;
		open?: boolean;
		locked?: boolean;
		ends_at?: number;
		daily?: Daily;
		challenge?: number;
		take_turns?: boolean;
		split?: boolean;
		held?: boolean;
		held_by?: number;
		held_until?: number;
		stopped_at?: number;
		cut_off?: boolean;
		rightful_host?: string;
		guests?: Record<string, GuestView>;
		chat?: Record<string, Line>;
		requests?: Record<string, string>;
	};
	type Shown = {
		seat: number;
		hand: Array<string>;
	};
	type Hint = {
		step: number;
		move: string;
		why: string;
		card?: string;
		color?: "b" | "g" | "r" | "y";
		target?: number;
		about_card?: string;
		about_seat?: number;
		also?: Array<string>;
	};
	type Claim = {
		name: string;
		asked?: boolean;
	};
	type SeatView = {
		name: string;
		cards: number;
		score: number;
		bot?: "easy" | "hard" | "normal";
		called?: boolean;
		catchable?: boolean;
		away?: boolean;
		leaves_at?: number;
		stand_in?: boolean;
		ready?: boolean;
		wins?: number;
		id?: string;
		face?: number;
		team?: number;
		time?: "double" | "unlimited" | "usual";
		one_more?: boolean;
		sits_out_next?: boolean;
		program?: boolean;
	};
	type Result = {
		id: string;
		points: number;
		names: Record<string, string>;
		scores: Record<string, number>;
		hands: Record<string, Array<string>>;
		values: Record<string, Array<number>>;
		winner?: number;
		final?: boolean;
		commitment?: string;
		seed?: string;
		replay?: string;
		highlights?: Array<Highlight>;
		winners?: Array<number>;
		places?: Record<string, number>;
		left?: Record<string, number>;
		time_up?: boolean;
		early?: boolean;
		unscored?: boolean;
		stood_in?: Array<number>;
		no_winner?: "no_moves" | "outage" | "too_few";
		stars?: number;
		reached?: number;
	};
	type Highlight = {
		kind: string;
		name: string;
		count: number;
		other?: string;
	};
	type Daily = {
		day: string;
		tries: number;
	};
	type GuestView = {
		name: string;
		face?: number;
		queued?: boolean;
		away?: boolean;
		asks_for?: number;
		time?: "double" | "unlimited" | "usual";
		plays_in?: number;
		program?: boolean;
		place?: number;
		leaves_at?: number;
	};
	type Line = {
		who: string;
		name: string;
		text: string;
		face?: number;
		reaction?: boolean;
		at?: number;
		to?: number;
		to_who?: string;
	};
	type Patch = {
		type: "patch";
		diff: Record<string, unknown>;
		events?: Array<PlayEvent | KeepEvent | TimeOut | TimeUp | CatchEvent | Took | Skipped | Reversed | Called | Ended | Penalty | Challenged | Swapped | Rotated | JumpedIn | Dealt | Reshuffled | Sat | Left | StoodIn | Forgot>;
	};
	type PlayEvent = {
		type: "play";
		seat: number;
		card: string;
		color?: "b" | "g" | "r" | "y";
		target?: number;
		call?: boolean;
		also?: Array<string>;
	};
	type KeepEvent = {
		type: "keep";
		seat: number;
	};
	type TimeOut = {
		type: "time_out";
		seat: number;
	};
	type TimeUp = {
		type: "time_up";
		seat: number;
	};
	type CatchEvent = {
		type: "catch";
		seat: number;
		target?: number;
	};
	type Took = {
		type: "took";
		seat: number;
		count: number;
		why: "caught" | "draw" | "missed_call" | "penalty";
	};
	type Skipped = {
		type: "skipped";
		seat: number;
	};
	type Reversed = {
		type: "reversed";
		direction: number;
	};
	type Called = {
		type: "called";
		seat: number;
	};
	type Ended = {
		type: "ended";
		winner?: number;
		points?: number;
		winners?: Array<number>;
	};
	type Penalty = {
		type: "penalty";
		seat: number;
		count: number;
	};
	type Challenged = {
		type: "challenged";
		seat: number;
		target: number;
		guilty: boolean;
	};
	type Swapped = {
		type: "swapped";
		seat: number;
		target: number;
	};
	type Rotated = {
		type: "rotated";
		direction: number;
	};
	type JumpedIn = {
		type: "jumped_in";
		seat: number;
	};
	type Dealt = {
		type: "dealt";
		lead: number;
		cards?: Array<string>;
	};
	type Reshuffled = {
		type: "reshuffled";
	};
	type Sat = {
		type: "sat";
		seat: number;
	};
	type Left = {
		type: "left";
		seat: number;
		name: string;
		why: "away" | "left" | "removed" | "replaced";
		waits?: boolean;
	};
	type StoodIn = {
		type: "stood_in";
		seat: number;
	};
	type Forgot = {
		type: "forgot";
		seat: number;
	};
	type Error = {
		type: "error";
		code: string;
		message: string;
		detail?: string;
	};
	type Pong = {
		type: "pong";
		now: number;
		stale?: boolean;
	};
	type MoveCode = {
		type: "move_code";
		code: string;
		until: number;
	};
	type Player = {
		type: "player";
		profile?: Profile;
		token?: string;
		link?: string;
		tables?: Array<OwnTable>;
		clubs?: Array<OwnClub>;
		solo?: Progress;
		others?: Record<string, string>;
		erased?: boolean;
		replaced?: boolean;
		notice?: Notice;
	};
	type Profile = {
		name: string;
		face: number;
		settings: string;
		stats: Stats;
		recent?: Array<RecentRound>;
		against?: Record<string, Against>;
	};
	type RecentRound = {
		replay: string;
		at: number;
		until: number;
		won: boolean;
		points: number;
	};
	type Against = {
		rounds?: number;
		wins?: number;
		outgrown?: boolean;
	};
	type OwnTable = {
		code: string;
		others?: Array<string>;
		in_match?: boolean;
		club?: string;
		used?: number;
		round?: number;
		bots?: Array<"easy" | "hard" | "normal">;
		day?: string;
		challenge?: number;
	};
	type OwnClub = {
		code: string;
		title: string;
		here: number;
		unread: number;
		next_game?: number;
		names?: Array<string>;
	};
	type Progress = {
		day: string;
		daily: DailyResult;
		streak: number;
		steps_won: number;
		steps: number;
		faces: Array<number>;
	};
	type DailyResult = {
		tries?: number;
		solved?: boolean;
		hints?: boolean;
	};
	type Notice = {
		type: "notice";
		text: string;
		id?: string;
	};
	type Reclaiming = {
		type: "reclaiming";
		state: "none" | "waiting" | "yours";
		vouchers?: number;
		alone?: boolean;
	};
	type Screen = {
		type: "screen";
		token: string;
		table?: string;
		club?: string;
	};
	type Nudged = {
		type: "nudged";
		told: number;
		told_lately: number;
		out_of_reach: number;
	};
	type RecapEvent = {
		type: "recap";
		events?: Array<PlayEvent | KeepEvent | TimeOut | TimeUp | CatchEvent | Took | Skipped | Reversed | Called | Ended | Penalty | Challenged | Swapped | Rotated | JumpedIn | Dealt | Reshuffled | Sat | Left | StoodIn | Forgot>;
	};
	type ReplayViews = {
		type: "replay_views";
		views: Record<string, unknown>;
	};
	type Overview = {
		type: "overview";
		now: number;
		places: Array<Place>;
		samples: Array<Sample>;
		reports: Array<Complaint>;
		board: Array<Ranked>;
		banned: Array<Person>;
		store_trouble?: string;
		clubs?: Array<StoredClub>;
		set_aside?: Record<string, number>;
		hosting?: Hosting;
		requests?: Array<Waiting>;
	};
	type Place = {
		kind: string;
		code: string;
		about: string;
		people: Array<Person>;
	};
	type Person = {
		id: string;
		name: string;
	};
	type Sample = {
		node: string;
		at: number;
		sockets: number;
		moves_a_second: number;
		delay_ms: number;
		errors: number;
		store_trouble?: string;
	};
	type Complaint = {
		at: number;
		by: Person;
		about: Person;
		code: string;
		chat: Array<[string, string]>;
		id?: string;
		place?: Place;
	};
	type Ranked = {
		id: string;
		name: string;
		wins: number;
		losses: number;
		points: number;
		seconds_a_round: number;
	};
	type StoredClub = {
		code: string;
		title: string;
		members: number;
		blank: boolean;
	};
	type Hosting = {
		version: string;
		store_bytes: number;
		free_bytes: number;
		backs_up: boolean;
		last_backup: number;
		backup_age: number;
		backup_trouble: string;
	};
	type Waiting = {
		name: string;
		place: Place;
	};
	type Bye = {
		type: "bye";
		why: "away" | "left" | "removed" | "replaced" | "closed" | "moved";
		by_operator?: boolean;
	};
	type ClubWelcome = {
		type: "welcome";
		protocol: number;
		club: string;
		token: string;
		now: number;
		view: ClubView;
		link?: string;
	};
	type ClubView = {
		you?: string;
		rivals?: Record<string, [number, number]>;
		may_host?: boolean;
		may?: Array<"coming" | "delete_club" | "finish" | "give_seat" | "give_time" | "hand_over" | "lock" | "new_link" | "nudge" | "offer_screen" | "open_table" | "readmit" | "remove" | "report" | "say" | "seat_all" | "set_next_game" | "set_role" | "set_rules" | "set_title" | "set_tournament" | "silence" | "sit_out" | "take_over" | "take_seat">;
		read_until?: number;
		silenced?: boolean;
		removed?: Record<string, string>;
		suggested_seatings?: Record<string, number>;
		match_minutes?: Record<string, Array<number>>;
		protected?: Array<string>;
		to_answer?: Array<string>;
		claim?: Claim;
		taken_back_at?: number;
		file_pass?: string;
		title: string;
		code: string;
		host: string;
		rules: Rules;
		members: Record<string, MemberView>;
		standings: Record<string, Standing>;
		tonight: Record<string, Standing>;
		tonight_until: number;
		tables: Record<string, TableView>;
		locked?: boolean;
		tournament?: TournamentView;
		next_game?: NextGameView;
		last_tournament?: TournamentView;
		champions?: Array<Champion>;
		recent?: Record<string, PastMatch>;
		chat?: Record<string, Line>;
		call_ms?: number;
		screens?: number;
		requests?: Record<string, string>;
	};
	type MemberView = {
		name: string;
		face?: number;
		here?: boolean;
		table?: string;
		sitting_out?: boolean;
		cohost?: boolean;
		time?: "double" | "unlimited" | "usual";
		program?: boolean;
		seated_until?: number;
	};
	type Standing = {
		matches?: number;
		wins?: number;
		points?: number;
	};
	type TableView = {
		number: number;
		sitters: Array<Sitter>;
		round?: number;
		has_room?: boolean;
		final?: boolean;
		ends_at?: number;
	};
	type Sitter = {
		name: string;
		score: number;
		member?: string;
		bot?: "easy" | "hard" | "normal";
		won?: boolean;
		left?: boolean;
		place?: number;
		program?: boolean;
		stood_in?: boolean;
		no_turn?: boolean;
	};
	type TournamentView = {
		seatings: number;
		seated: number;
		entrants: Record<string, Entrant>;
		order: Array<string>;
		ends_at?: number;
		next_at?: number;
		champions?: Array<string>;
		finalists?: Array<string>;
		podium_ms?: number;
		in_final?: Array<string>;
		ranking?: Record<string, number>;
	};
	type Entrant = {
		points?: number;
		wins?: number;
		score?: number;
	};
	type NextGameView = {
		at: number;
		coming: Array<string>;
		not_coming: Array<string>;
		weekly: boolean;
		zone?: string;
	};
	type Champion = {
		at: number;
		name: string;
		face?: number;
		member?: string;
	};
	type PastMatch = {
		at: number;
		sitters: Array<Sitter>;
		replays?: Array<string>;
	};
	type Review = {
		names: Record<string, string>;
		judged: number;
		moves: Array<Lesson>;
	};
	type Lesson = {
		move: number;
		seat: number;
		hand: Array<string>;
		top: string;
		color: "b" | "g" | "r" | "y";
		counts: Record<string, number>;
		played: Choice;
		better: Choice;
		why: string;
		about_card: string;
		about_seat: number;
		order: Array<number>;
		direction: number;
		partner: number;
	};
	type Choice = {
		move: string;
		card?: string;
		color?: "b" | "g" | "r" | "y";
		target?: number;
		also?: Array<string>;
	};
	type Solo = {
		day: string;
		daily: DailyResult;
		streak: number;
		ladder: Array<LadderStep>;
		steps_won: number;
		members: Record<string, DailyResult>;
		stars: Array<number>;
		faces: Array<number>;
	};
	type LadderStep = {
		name: string;
		bots: Array<"easy" | "hard" | "normal">;
		rules: Rules;
		goal: Goal;
	};
	type Goal = {
		kind: "jumps" | "lead" | "no_draw" | "points" | "swap" | "turns" | "wild_last";
		number: number;
	};
	type Invitation = {
		names?: Array<string>;
		faces?: Array<number>;
		more?: number;
		title?: string;
		rules?: Rules;
		preset?: string;
		changed?: Array<string>;
		away?: Array<Absent>;
	};
	type Absent = {
		name: string;
		face?: number;
	};
}
