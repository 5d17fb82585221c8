"""What a viewer knows of a table. A field that has its default is left off the wire."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards, Color
from engine.options import Can
from engine.rules import Rules

Level: TypeAlias = Literal["easy", "normal", "hard"]
Reason: TypeAlias = Literal[
    "go_out", "stuck", "challenge", "stack", "chain", "swap", "keep_hand", "attack", "last_number",
    "save_wild", "shed", "again", "shed_points", "they_lack", "only_card", "long_color",
    "save_action", "keep_color", "better", "all_out", "several", "wild_last", "wilds_last",
    "leave_color", "seek_attack", "dead_hand", "know_hand", "save_swap", "save_answer", "lose_turn",
    "keep_pair", "hard_to_follow", "high_points", "fit_more", "follow_color",
    "jump_in", "hold_on", "shape",  # only in stored hints
]  # fmt: skip
Phase: TypeAlias = Literal["lobby", "playing", "round_over", "match_over"]
May: TypeAlias = Literal[
    "start", "restart", "ready", "back", "sit", "hint", "set_rules", "add_bot", "arrange", "remove",
    "lock", "make_club", "hold", "set_pace", "ask_seat", "give_seat", "say", "report", "invite",
    "finish", "take_turns", "split", "give_time", "offer_screen", "hurry", "one_more", "pause",
]  # fmt: skip
Onward: TypeAlias = Literal[
    "start", "rematch", "lobby", "club", "find_table", "try_again", "share", "next_step", "ladder",
]  # fmt: skip
Offer: TypeAlias = Literal[
    "players", "try_again", "home", "hold", "pause", "hints", "lobby", "skip_podium",
    "make_club", "leave",
]  # fmt: skip
NoWinner: TypeAlias = Literal["too_few", "no_moves", "outage"]
Time: TypeAlias = Literal["usual", "double", "unlimited"]
Pace: TypeAlias = Literal["slow", "normal", "fast"]


class SeatView(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    cards: int
    score: int
    bot: Level | None = None
    called: bool = False
    catchable: bool = False
    away: bool = False
    leaves_at: int | None = None
    stand_in: bool = False
    ready: bool = False
    wins: int = 0  # matches, at this table
    id: str | None = None  # a person's, at this table alone
    face: int | None = None
    team: int | None = None
    time: Time = "usual"  # for each of their turns
    one_more: bool = False  # they want another match
    sits_out_next: bool = False  # people take turns, and someone waits for this seat
    program: bool = False


class GuestView(Struct, frozen=True, omit_defaults=True):
    """A guest is someone at the table who has no seat."""

    name: str
    face: int | None = None
    queued: bool = False
    away: bool = False
    asks_for: int | None = None  # a seat
    time: Time = "usual"
    plays_in: int | None = None  # when people take turns: 1 is the next match
    program: bool = False
    place: int | None = None  # in the queue, from 1
    leaves_at: int | None = None


class Line(Struct, frozen=True, omit_defaults=True):
    """One line of chat, or one reaction."""

    who: str
    name: str
    text: str
    face: int | None = None
    reaction: bool = False
    at: int = 0
    to: int | None = None  # the seat that a reaction is aimed at
    to_who: str | None = None  # the id of the person who was in it


class Highlight(Struct, frozen=True, omit_defaults=True):
    kind: str
    name: str
    count: int
    other: str | None = None


class Result(Struct, frozen=True, omit_defaults=True):
    """A finished round. It carries the names, because the seats may change while it is shown."""

    id: str
    points: int
    names: dict[str, str]
    scores: dict[str, int]
    hands: dict[str, Cards]
    values: dict[str, tuple[int, ...]]  # the points of each card in `hands`
    winner: int | None = None
    final: bool = False  # it ended the match
    commitment: str | None = None
    seed: str | None = None
    replay: str | None = None
    highlights: tuple[Highlight, ...] = ()  # of the match that it ended
    winners: tuple[int, ...] = ()  # both partners, in a team game
    places: dict[str, int] | None = None  # in the match that it ended, from 1
    left: dict[str, int] | None = None  # with `places`: the points left in each hand
    time_up: bool = False  # the match was ended by its limit, or by the host
    early: bool = False  # with `time_up`: no limit had been reached
    unscored: bool = False  # with `time_up`: the last round does not count
    stood_in: tuple[int, ...] = ()  # with `places`: the seats whose people did not play for theirs
    no_winner: NoWinner | None = None  # why the match that it ended has none
    stars: int | None = None  # what this round earned, on a step of the ladder
    reached: int | None = None  # with two or three stars: the figure that the goal judges

    @property
    def match_winners(self) -> tuple[int, ...]:
        if self.no_winner:
            return ()
        if self.places:
            first = (int(seat) for seat, place in self.places.items() if place == 1)
            return tuple(seat for seat in first if seat not in self.stood_in)
        return (self.winners or (self.winner,)) if self.final and self.winner is not None else ()


class Shown(Struct, frozen=True):
    """Another seat's hand, as a challenge revealed it or as it was given to them."""

    seat: int
    hand: Cards


class Hint(Struct, frozen=True, omit_defaults=True):
    """What the hard bot would send at `step`."""

    step: int
    move: str
    why: Reason
    card: Card | None = None
    color: Color | None = None
    target: int | None = None
    about_card: Card | None = None  # what `why` speaks of
    about_seat: int | None = None
    also: Cards = ()


class Daily(Struct, frozen=True):
    """Which day's deal a table plays, and which try of its player's this is."""

    day: str
    tries: int


class Claim(Struct, frozen=True, omit_defaults=True):
    """An absent person whose place may be the viewer's own, and which `reclaim` can ask for."""

    name: str
    asked: bool = False  # the viewer has asked for it, and waits for the answer


class OwnView(Struct, frozen=True, omit_defaults=True, gc=False):
    """The part of a view that differs from viewer to viewer."""

    you: int | None = None
    hand: Cards = ()
    playable: Cards = ()
    swaps: Cards = ()
    can: tuple[Can, ...] = ()
    may: tuple[May, ...] = ()
    drawn: Card | None = None
    call_by: int | None = None
    shown: Shown | None = None
    hint: Hint | None = None
    queued: bool = False
    me: str | None = None
    gave: Shown | None = None  # the hand given away when hands last moved, and who got it
    new_club: str | None = None  # the code of the club that this table founded
    to_answer: tuple[str, ...] = ()  # those of the `requests` that wait for your answer
    claim: Claim | None = None
    taken_back_at: int = 0  # when you last took your seat back from someone vouched for
    onward: Onward | None = None  # what comes next for you, once the match is over
    offers: tuple[Offer, ...] = ()  # what else a page should offer you at this table
    absent: tuple[str, ...] = ()  # if you may `start`: the ids of those away whom it would deal in
    stand_in_moves: int = 0  # made for you in this match
    club: str | None = None  # the part of its club's code by which a member can enter
    companions: dict[Card, Cards] | None = None  # by playable card, what its `also` may hold


class View(OwnView, frozen=True, omit_defaults=True, gc=False, kw_only=True):
    """All that one viewer knows of a table."""

    phase: Phase
    step: int
    host: int
    rules: Rules
    seats: dict[str, SeatView]
    round: int | None = None
    commitment: str | None = None
    top: Card | None = None
    color: Color | None = None
    turn: int | None = None
    direction: int | None = None
    pile: int | None = None
    penalty: int = 0
    suspect: int | None = None
    suspect_color: Color | None = None
    deadline: int | None = None
    idle_at: int | None = None
    paused: bool = False
    unranked: bool = False
    result: Result | None = None
    call_ms: int = 0  # the time allowed for the last-card call
    wrong_challenge: int = 0  # the cards that challenging `suspect` in vain would cost
    next: int | None = None  # whose turn follows, unless a card changes that
    of_club: bool = False
    screens: int = 0  # how many shared screens show the table
    open: bool = False  # strangers were seated together, and `host` is -1
    locked: bool = False
    ends_at: int | None = None  # when the match's time is up
    daily: Daily | None = None
    challenge: int | None = None  # the step of the ladder
    take_turns: bool = False
    split: bool = False  # everyone has moved to the club in `new_club`
    held: bool = False  # someone has stopped it, or it waits for those who are cut off
    held_by: int | None = None  # a seat
    held_until: int | None = None  # when a pause ends by itself
    stopped_at: int | None = None  # the match's clock stands still, with `ends_at` less this left
    cut_off: bool = False  # the server's link has failed, and someone is not back yet
    rightful_host: str | None = None  # the id of the person for whom `host` is standing in
    guests: dict[str, GuestView] | None = None  # by id
    chat: dict[str, Line] | None = None  # by a rising number
    requests: dict[str, str] | None = None  # by the asker's id, the absent person they say they are
