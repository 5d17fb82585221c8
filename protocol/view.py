"""What a viewer knows of a table. A field that has its default is left off the wire."""

from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct, structs

from engine.cards import Card, Cards, Color
from engine.options import Can
from engine.rules import LATER_RULES, Rules

# The first release's client refuses any other value of these, so they never grow.
Level: TypeAlias = Literal["easy", "normal", "hard"]
Reason: TypeAlias = Literal[
    "go_out", "stuck", "challenge", "stack", "jump_in", "swap", "hold_on", "only_card",
    "chain", "attack", "again", "they_lack", "long_color", "shape",
]  # fmt: skip
Phase: TypeAlias = Literal["lobby", "playing", "round_over", "match_over"]
May: TypeAlias = Literal["start", "ready", "back", "sit", "hint"]
Pace: TypeAlias = Literal["slow", "normal", "fast"]
MoreRules: TypeAlias = dict[str, bool | int | str]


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


class GuestView(Struct, frozen=True, omit_defaults=True):
    """Someone who has no seat."""

    name: str
    face: int | None = None
    queued: bool = False
    away: bool = False
    asks_for: int | None = None  # a seat


class Line(Struct, frozen=True, omit_defaults=True):
    """Of chat."""

    who: str
    name: str
    text: str
    face: int | None = None
    reaction: bool = False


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


class Shown(Struct, frozen=True):
    """The hand that a challenge revealed."""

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


class OwnView(Struct, frozen=True, omit_defaults=True, gc=False):
    """The part that differs from viewer to viewer."""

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
    new_club: str | None = None  # the code of the club that this table founded


class View(OwnView, frozen=True, omit_defaults=True, gc=False, kw_only=True):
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
    watchers: int = 0
    waiting: tuple[str, ...] = ()
    unranked: bool = False
    result: Result | None = None
    more_rules: MoreRules | None = None
    call_ms: int = 0  # the time allowed for the last-card call
    wrong_challenge: int = 0  # the cards that challenging `suspect` in vain would cost
    next: int | None = None  # whose turn follows, unless a card changes that
    of_club: bool = False
    open: bool = False  # strangers were seated together, and `host` is -1
    locked: bool = False
    held: bool = False  # it is waiting for its one player
    guests: dict[str, GuestView] | None = None  # by id
    chat: dict[str, Line] | None = None  # by a rising number


@lru_cache(maxsize=1024)
def split_rules(rules: Rules) -> tuple[Rules, MoreRules | None]:
    """A view's `rules` and `more_rules`. The first release's client refuses a rule that is new."""
    first_ten = structs.replace(rules, **{name: getattr(Rules(), name) for name in LATER_RULES})
    return first_ten, {name: getattr(rules, name) for name in LATER_RULES} or None
