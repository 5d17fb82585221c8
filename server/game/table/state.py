"""All there is to know about a table. Checkpoints store it, so its fields are a stored format."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar, Final

from msgspec import Struct, field, structs

from engine.bots import Level
from engine.facts import Challenge, Draw, Fact, Keep, Play
from engine.match import Match
from engine.round import Round
from engine.rules import Rules
from engine.seats import put
from protocol.view import Daily, Hint, Pace, Phase, Result
from server.game.roster.facts import without
from server.game.roster.identity import person_id
from server.game.roster.state import Person, Place
from server.game.table.policy import Policy, policy_for

CHOSEN_MOVES: Final = (Play, Draw, Keep, Challenge)
MOST_DEPARTED: Final = 64

_BOT: Final = "bot:"
_DAY_MS: Final = 86_400_000
_MOST_EFFORTS: Final = MOST_DEPARTED + 4


def bot_id(name: str) -> str:
    """Give a bot's id. A bot has no row in the roster, so its id holds its name."""
    return _BOT + name


@lru_cache(maxsize=256)
def _bot(id: str) -> Person:
    return Person("", id.removeprefix(_BOT))


class Seat(Struct, frozen=True, omit_defaults=True, gc=False):
    """One of the four seats, while someone is in it."""

    who: str  # the id of a person in the roster, or of a bot
    bot: Level | None = None
    time_outs: int = 0  # in a row
    stand_in: bool = False
    ready: bool = False
    since_deal: int = 0  # how many deals the table had had when they sat down
    one_more: bool = False  # they want another match

    @property
    def plays_itself(self) -> bool:
        return self.bot is not None or self.stand_in


class DealtIn(Struct, frozen=True, omit_defaults=True, gc=False):
    """Who was dealt a hand in a seat, and with what score."""

    who: str
    score: int = 0
    bot: Level | None = None


class Note(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that happened in a match, which may become one of its highlights."""

    kind: str
    who: str
    count: int
    other: str | None = None


class Effort(Struct, frozen=True, array_like=True, gc=False):
    """The moves made for one person in a round or a match. A time-out is nobody's move."""

    own: int = 0
    stand_in: int = 0

    @property
    def earns(self) -> bool:
        """Is the result theirs? It is if they moved, and a stand-in did not move more."""
        return self.own >= max(1, self.stand_in)


class Pause(Struct, frozen=True):
    """Someone has stopped a game that others share."""

    by: str  # an id
    until: int  # when it ends by itself


class Loan(Struct, frozen=True):
    """A place that someone was vouched for. Its earlier player can take it back at any time."""

    lender: str
    holder: str  # whoever has the place now
    held_until: int  # for so long the place would have waited for the lender


class ClubLink(Struct, frozen=True, omit_defaults=True):
    """What ties a table to the club that opened it."""

    club: str  # the key of its log
    ticket: int = 0  # the last of the club's claims on a seat that the table has seen
    replays: tuple[str, ...] = ()
    ends_by: int | None = None  # set by a timed tournament


class Table(Place, omit_defaults=True, gc=False):
    """A table. Its people are in its roster, and each is either in a seat or a guest.

    A person's id here is always `person_id` of their player. Times are epoch milliseconds.
    """

    kind: ClassVar[str] = "table"
    chat_lines: ClassVar[int] = 30

    id: str
    rules: Rules
    used: int = 0  # when a seated person was last here
    phase: Phase = "lobby"

    seats: tuple[Seat | None, ...] = (None, None, None, None)
    guests: dict[str, bool] = {}  # by id, in order of arrival: whether each waits for a seat
    wins: dict[str, int] = {}  # matches won here, by id
    loans: tuple[Loan, ...] = ()  # the oldest first
    take_turns: bool = False
    waiting_host: str | None = None  # the id of a guest who gets the role back with their next seat

    match: Match = Match()
    departed: tuple[tuple[str, int], ...] = ()  # the players who left this match, with their scores
    unranked: bool = False
    notes: tuple[Note, ...] = ()
    ends_at: int | None = None  # of the match
    last_minute: bool = False
    stopped_at: int = 0  # when the match's clock stopped, for as long as it stands still
    lost_to_outage: bool = False  # its time ran out while the server was down
    efforts: dict[str, Effort] = {}  # by id, without the moves that the seats still count
    pause: Pause | None = None
    paused_ms: int = 0  # in this match

    deals: int = 0
    round: Round | None = None
    dealt_in: tuple[DealtIn | None, ...] = ()
    dealt_at: int = 0
    own_moves: tuple[int, ...] = (0, 0, 0, 0)  # by each seat's person, in this round
    stand_in_moves: tuple[int, ...] = (0, 0, 0, 0)
    hand_moved: bool = False  # to another player, in this round
    hint: Hint | None = None  # the last one of this round

    result: Result | None = None  # with no names: a view fills them in from the next two fields
    scored: dict[str, str] = {}  # the id of whoever had each seat in the result
    highlights: tuple[Note, ...] = ()

    step: int = 0
    since: int = 0  # when the open decision, or the result, began
    deadline: int | None = None  # of the turn
    calls_since: tuple[int, ...] = (0, 0, 0, 0)  # when each seat dropped to one card
    interrupted_until: int = 0  # the server's link has failed, so it waits for whoever is away
    hold: bool = False  # this and the pace count only while one person plays alone
    pace: Pace = "normal"
    hurried: bool = False  # the bots move quickly until a person's turn

    club_link: ClubLink | None = field(default=None, name="tie")
    open: bool = False  # for strangers
    daily: Daily | None = None
    challenge: int | None = None
    seed: str | None = None  # of its one round, if that is not left to chance
    new_club: str | None = None  # the code of the club that it has founded
    split: bool = False  # everyone has moved to that club

    @property
    def awake(self) -> bool:
        """Say whether the clocks run, which they do while any seated person is connected."""
        people = self.roster.people
        for seat in self.seats:  # noqa: SIM110 - a generator would triple the cost, on every move
            if seat and not seat.bot and people[seat.who].nodes:
                return True
        return False

    @property
    def blank(self) -> bool:
        """Has nothing ever happened at it?"""
        return not self.deals and not self.club_link

    def can_give_way(self, now: int) -> bool:
        """Say whether it may be closed to make room for another.

        A blank table may, and so may a solo match that has waited a day for its player.
        """
        waited = self.in_match and self.policy.kept > 1 and now - self.used > _DAY_MS
        return not self.nodes and (self.blank or waited)

    @property
    def policy(self) -> Policy:
        return policy_for(
            of_club=self.club_link is not None,
            open=self.open,
            daily=self.daily is not None,
            challenge=self.challenge is not None,
            people=len([seat for seat in self.seats if seat and not seat.bot]),
        )

    @property
    def held(self) -> bool:
        """Are the clocks and the bots stopped, though someone is here?"""
        return self.pause is not None or self.held_alone or self.cut_off

    @property
    def held_alone(self) -> bool:
        return self.hold and self.policy.waits

    @property
    def held_by(self) -> int | None:
        """The seat of whoever has stopped the clocks and the bots."""
        if self.pause:
            return self.seat_with(self.pause.by)
        return next(iter(self.people)) if self.held_alone else None

    @property
    def must_end_on_time(self) -> bool:
        """Is it one of a timed tournament's? Nothing can stop that clock."""
        return bool(self.club_link and self.club_link.ends_by)

    @property
    def cut_off(self) -> bool:
        """Is it waiting for someone whom the failure of the server's link has cut off?"""
        return self.interrupted_until > 0 and any(who.away for who in self.people.values())

    @property
    def ranked(self) -> bool:
        """Say whether nothing has happened that keeps this round off the leaderboard."""
        return not (self.unranked or self.hand_moved) and self.hint is None

    @property
    def in_match(self) -> bool:
        return self.phase in ("playing", "round_over")

    @property
    def occupied(self) -> dict[int, Seat]:
        return {number: seat for number, seat in enumerate(self.seats) if seat}

    @property
    def free(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if not seat]

    @property
    def people(self) -> dict[int, Person]:
        """The seated people, by seat. Bots are left out."""
        rows = self.roster.people
        return {n: rows[seat.who] for n, seat in enumerate(self.seats) if seat and not seat.bot}

    @property
    def connected(self) -> list[int]:
        """The seats whose people are here."""
        return [seat for seat, who in self.people.items() if who.nodes]

    @property
    def queue(self) -> list[str]:
        """The ids of the guests who wait for a seat, here or away, the first to have come first."""
        rows = self.roster.people
        return [id for id, queued in self.guests.items() if queued and not rows[id].excused]

    @property
    def host(self) -> int:
        """The host's seat."""
        return self.seat_with(self.roster.host) or 0

    @property
    def rightful_host(self) -> str | None:
        """The id of whoever gets the role back, while someone else is standing in as host."""
        roster = self.roster
        id = next(
            (id for id in (self.waiting_host, *roster.absent_hosts) if id in roster.people), None
        )
        return id if id != roster.host else None

    @property
    def lenders(self) -> list[str]:
        """The players who can take a place back."""
        return [loan.lender for loan in self.loans]

    @property
    def names(self) -> list[str]:
        bots = [self.who(number).name for number, seat in self.occupied.items() if seat.bot]
        return [*(who.name for who in self.roster.people.values()), *bots]

    @property
    def claimable(self) -> dict[str, str]:
        return self.roster.away if self.policy.private else {}

    def history(self) -> Iterator[str]:
        yield from (line.who for line in self.roster.chat.values())
        yield from (one.who for one in self.dealt_in if one)
        yield from self.scored.values()
        yield from (
            id for note in self.notes + self.highlights for id in (note.who, note.other) if id
        )
        yield from map(self.id_for, self.lenders)

    def is_host(self, id: str) -> bool:
        """Has this person the host's powers? The host has them even while sitting out."""
        return id in (self.roster.host, self.waiting_host) and id in self.roster.people

    def shares_a_device(self, seat: int) -> bool:
        device = self.who(seat).device
        return bool(device) and sum(who.device == device for who in self.people.values()) > 1

    def round_effort(self, seat: int) -> Effort:
        return Effort(self.own_moves[seat], self.stand_in_moves[seat])

    def effort(self, id: str) -> Effort:
        """The moves made for this person in the whole match."""
        earlier, seat = self.efforts.get(id, Effort()), self.seat_with(id)
        now = Effort() if seat is None else self.round_effort(seat)
        return Effort(earlier.own + now.own, earlier.stand_in + now.stand_in)

    @property
    def anyone_has_moved(self) -> bool:
        """Has any person made a move of their own in this match?"""
        return any(self.own_moves) or any(one.own for one in self.efforts.values())

    def seat(self, number: int) -> Seat:
        seat = self.seats[number]
        assert seat, f"seat {number} is empty"
        return seat

    def who(self, seat: int) -> Person:
        """Whoever is in this seat. A bot is a person with a name and no player."""
        taken = self.seats[seat]
        assert taken, f"seat {seat} is empty"
        return self.roster.people.get(taken.who) or _bot(taken.who)

    def shown(self, id: str) -> Person:
        """The person or bot to show for an id in history."""
        return _bot(id) if id.startswith(_BOT) else self.roster.shown(id)

    def id_for(self, player: str) -> str:
        """The id that this player has here, or would have."""
        return person_id(self.id, player)

    def person(self, player: str) -> Person | None:
        return self.roster.people.get(person_id(self.id, player))

    def seat_of(self, player: str) -> int | None:
        return self.seat_with(person_id(self.id, player))

    def seat_with(self, id: str) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat and seat.who == id:
                return number
        return None

    def asked_for(self, guest: str) -> int | None:
        """The absent player's seat that the guest with this id says is theirs."""
        absent = self.roster.open_requests.get(self.roster.people[guest].player)
        return None if absent is None else self.seat_of(absent)

    def vouchers(self, asker: str) -> int:
        """How many people are here who could answer this player's request."""
        return sum(self.who(seat).player != asker for seat in self.connected)

    def count_move(self, action: Fact) -> None:
        """Count an action, if it is a person's own move. Only facts call this."""
        if isinstance(action, CHOSEN_MOVES) and not self.seat(action.seat).plays_itself:
            self.own_moves = put(self.own_moves, action.seat, self.own_moves[action.seat] + 1)

    def bank_moves(self, seat: int) -> None:
        """Move a seat's count of moves to its person's. Only facts call this."""
        if self.own_moves[seat] or self.stand_in_moves[seat]:
            id = self.seat(seat).who
            efforts = [*without(self.efforts, id).items(), (id, self.effort(id))]
            self.efforts = dict(efforts[-_MOST_EFFORTS:])
            self.own_moves = put(self.own_moves, seat, 0)
            self.stand_in_moves = put(self.stand_in_moves, seat, 0)

    def amend(self, seat: int, **changes: object) -> None:
        """Change a seat. Only facts call this."""
        self.seats = put(self.seats, seat, structs.replace(self.seat(seat), **changes))
