"""All there is to know about a table. Checkpoints store it, so its fields are a stored format."""

from typing import Any, Final, Self

from msgspec import Struct, field, structs

from engine.bots import Level
from engine.match import Match
from engine.round import Round
from engine.rules import Rules
from engine.seats import put
from protocol.replay import Player
from protocol.view import Daily, Highlight, Hint, Line, Pace, Phase, Result, Time
from server.people import requests
from server.people.ids import person_id
from server.people.requests import Agreement
from server.table.policy import Policy, policy_for

_KEPT: Final = ("face", "grace", "wins", "time", "program")  # between a seat and the queue for one


class Seat(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    player: str | None = None  # the hash of a person's token
    bot: Level | None = None
    nodes: tuple[str, ...] = ()  # the server processes on which the person has a socket
    away_since: int = 0
    waited_since: int = 0
    time_outs: int = 0  # in a row
    stand_in: bool = False
    ready: bool = False
    wins: int = 0
    rested_at: int = 0  # when their recent chat stops counting against them
    face: int | None = None
    grace: bool = False  # their deadlines allow for a slow line
    expected: bool = False  # a club has seated them, and they have yet to arrive
    time: Time = "usual"
    since_deal: int = 0  # how many deals the table had had when they sat down
    hidden: tuple[str, ...] = ()  # those of `nodes` on which none of their pages is in sight
    program: bool = False  # it joined as a person does, and said that it is a bot
    taken_back_at: int = 0  # when they last ended a loan of this seat

    @property
    def looking(self) -> bool:
        return any(node not in self.hidden for node in self.nodes)

    @property
    def away(self) -> bool:
        return self.player is not None and not self.nodes

    @property
    def plays_itself(self) -> bool:
        return self.bot is not None or self.stand_in


class Watcher(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    player: str
    nodes: tuple[str, ...]
    queued: bool = False  # wants a seat
    face: int | None = None
    grace: bool = False
    rested_at: int = 0
    away_since: int = 0
    asks_for: int | None = None  # an absent player's seat
    wins: int = 0
    time: Time = "usual"
    program: bool = False

    def seated(self) -> Seat:
        style: dict[str, Any] = {name: getattr(self, name) for name in _KEPT}
        return Seat(self.name, self.player, nodes=self.nodes, **style)

    @classmethod
    def from_seat(cls, who: Seat) -> Self:
        style: dict[str, Any] = {name: getattr(who, name) for name in _KEPT}
        return cls(
            who.name, who.player or "", who.nodes, True, away_since=who.waited_since, **style
        )


class Loan(Struct, frozen=True):
    """A place that someone was vouched for. Its earlier player can take it back at any time."""

    lender: str
    holder: str  # whoever has the place now
    held_until: int  # for so long the place would have waited for the lender


class ClubLink(Struct, frozen=True, omit_defaults=True):
    club: str  # the key of its log
    ticket: int = 0  # the last of the club's claims on a seat that the table has seen
    replays: tuple[str, ...] = ()
    ends_by: int | None = None  # set by a timed tournament


class Table(Struct, omit_defaults=True, gc=False):
    """Every field holds a value that is never changed, so a shallow copy is a safe one to change.

    Times are epoch milliseconds.
    """

    id: str  # unlike the code, it lets nobody in
    rules: Rules
    at: int = 0  # the time of the latest facts
    used: int = 0  # when a seated person was last here
    phase: Phase = "lobby"
    seats: tuple[Seat | None, ...] = (None, None, None, None)
    watchers: tuple[Watcher, ...] = ()
    host: int = 0
    absent_host: int | None = None  # gets the role back on returning
    removed: tuple[str, ...] = field(default=(), name="banned")  # by the host
    match: Match = Match()
    departed: tuple[tuple[str, int], ...] = ()  # the scores of people who left this match
    unranked: bool = False
    deals: int = 0
    round: Round | None = None
    dealt_in: tuple[Player | None, ...] = ()
    stand_in_moves: tuple[int, ...] = (0, 0, 0, 0)  # in this round
    result: Result | None = None
    hint: Hint | None = None  # the last one of this round
    step: int = 0
    since: int = 0  # when the open decision, or the result, began
    deadline: int | None = None  # of the turn
    calls_since: tuple[int, ...] = (0, 0, 0, 0)  # when each seat dropped to one card
    closed: bool = False
    locked: bool = False
    hold: bool = False  # this and the pace count only while one person plays alone
    pace: Pace = "normal"
    chat: dict[str, Line] | None = None
    club_link: ClubLink | None = field(default=None, name="tie")
    open: bool = False  # for strangers
    dealt_at: int = 0
    new_club: str | None = None
    notes: tuple[Highlight, ...] = ()  # what may become this match's highlights
    source: str = ""  # of whoever opened it
    former: tuple[tuple[str, str], ...] = ()  # players, with names that they no longer have here
    requests: dict[str, str] = {}  # to be vouched for, from people who have not come in
    ends_at: int | None = None  # of the match
    last_minute: bool = False
    take_turns: bool = False
    waiting_host: str | None = None  # gets the role back with their next seat
    split: bool = False
    screens: dict[str, str] = {}  # the node of each
    screen_passes: tuple[str, ...] = ()
    daily: Daily | None = None
    seed: str | None = None  # of its one round, if that is not left to chance
    challenge: int | None = None
    hurried: bool = False  # the bots are, until a person's turn
    loans: tuple[Loan, ...] = ()  # the oldest first
    agreements: tuple[Agreement, ...] = ()  # to requests that still wait for others
    hand_moved: bool = False  # to another player, in this round
    screen_sponsors: dict[str, str] = {}
    generations: dict[str, int] = {}  # of the players who have replaced their token
    interrupted_until: int = 0  # the server's link has failed, so it waits for whoever is away

    def copy(self) -> Self:
        return self.__copy__()  # type: ignore[attr-defined,no-any-return]

    @property
    def awake(self) -> bool:
        """With no seated person connected, the table is paused."""
        for who in self.seats:  # noqa: SIM110 - a generator would triple the cost, on every move
            if who and who.nodes:
                return True
        return False

    @property
    def blank(self) -> bool:
        return not self.deals and not self.club_link

    @property
    def policy(self) -> Policy:
        people = len([who for who in self.seats if who and who.player])
        return policy_for(
            of_club=self.club_link is not None,
            open=self.open,
            daily=self.daily is not None,
            challenge=self.challenge is not None,
            people=people,
        )

    @property
    def held(self) -> bool:
        """Are the clocks and the bots stopped, though someone is here?"""
        return (self.hold and self.policy.waits) or self.cut_off

    @property
    def cut_off(self) -> bool:
        return self.interrupted_until > 0 and any(who.away for who in self.people.values())

    @property
    def ranked(self) -> bool:
        return not (self.unranked or self.hand_moved) and self.hint is None

    @property
    def in_match(self) -> bool:
        return self.phase in ("playing", "round_over")

    @property
    def occupied(self) -> dict[int, Seat]:
        return {seat: who for seat, who in enumerate(self.seats) if who}

    @property
    def people(self) -> dict[int, Seat]:
        return {seat: who for seat, who in enumerate(self.seats) if who and who.player}

    @property
    def everyone(self) -> list[Seat | Watcher]:
        return [*filter(None, self.seats), *self.watchers]

    @property
    def names(self) -> list[str]:
        return [who.name for who in self.everyone]

    @property
    def named(self) -> list[tuple[str, str]]:
        """Each person who is here, as a player and a name."""
        return [(who.player, who.name) for who in self.everyone if who.player]

    @property
    def away(self) -> dict[str, str]:
        """Names, by player."""
        return {who.player: who.name for who in self.everyone if who.player and not who.nodes}

    @property
    def all_requests(self) -> dict[str, str]:
        """Who asks for whose place: watchers by its seat, and those outside by its name."""
        seats = ((w.player, self.asked_for(w)) for w in self.watchers if w.asks_for is not None)
        asked = {asker: self.who(seat).player or "" for asker, seat in seats if seat is not None}
        return asked | requests.standing(self.requests, self.away) if self.requests else asked

    def vouchers(self, asker: str) -> int:
        return len(self.connected)

    @property
    def lenders(self) -> list[str]:
        return [loan.lender for loan in self.loans]

    @property
    def rightful_host(self) -> str | None:
        """The player who gets the role back, while someone else is standing in as host."""
        absent = None if self.absent_host is None else self.who(self.absent_host).player
        waiting = self.waiting_host and self.person(self.waiting_host)
        player = waiting.player if waiting else absent
        return player if player and self.seat_of(player) != self.host else None

    @property
    def players(self) -> list[Seat | Watcher]:
        """The people who are seated, or who are here and wait for a seat."""
        return [*self.people.values(), *(w for w in self.watchers if w.queued and w.nodes)]

    @property
    def connected(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seats) if who and who.nodes]

    @property
    def nodes(self) -> set[str]:
        return {node for who in self.everyone for node in who.nodes} | {*self.screens.values()}

    @property
    def free(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seats) if not who]

    def who(self, seat: int) -> Seat:
        who = self.seats[seat]
        assert who, f"seat {seat} is empty"
        return who

    def seat_of(self, player: str) -> int | None:
        for seat, who in enumerate(self.seats):
            if who and who.player == player:
                return seat
        return None

    def watcher(self, player: str) -> Watcher | None:
        return next((watcher for watcher in self.watchers if watcher.player == player), None)

    def person(self, player: str) -> Seat | Watcher | None:
        seat = self.seat_of(player)
        return self.watcher(player) if seat is None else self.who(seat)

    def asked_for(self, watcher: Watcher) -> int | None:
        """The absent player's seat that this watcher says is theirs."""
        who = None if watcher.asks_for is None else self.seats[watcher.asks_for]
        return watcher.asks_for if who and who.away else None

    def player_with_id(self, id: str) -> str | None:
        players = (who.player for who in self.everyone)
        return next((p for p in players if p and person_id(self.id, p) == id), None)

    def has(self, player: str) -> bool:
        return self.person(player) is not None or player in self.screens

    def amend(self, seat: int, **changes: object) -> None:
        self.seats = put(self.seats, seat, structs.replace(self.who(seat), **changes))

    def amend_person(self, player: str, /, **changes: object) -> None:
        if (seat := self.seat_of(player)) is not None:
            self.amend(seat, **changes)
        else:
            self.watchers = tuple(
                structs.replace(w, **changes) if w.player == player else w for w in self.watchers
            )
