"""All there is to know about a club. Checkpoints store it, so its fields are a stored format."""

from typing import Final, Literal, Self

from msgspec import UNSET, Struct, UnsetType, field, structs

from engine.rules import Rules
from protocol.club import Champion, Entrant, PastMatch, Sitter, Standing
from protocol.view import Line, Time
from server.people import requests
from server.people.requests import Agreement
from server.table.club_table import Leaver

EVENING_MS: Final = 8 * 3_600_000  # a longer gap than this begins a new one
VANISHED_MS: Final = 14 * 86_400_000
LOAN_MS: Final = 14 * 86_400_000


class Member(Struct, frozen=True, omit_defaults=True):
    player: str  # the hash of their token
    name: str
    face: int | None = None
    nodes: tuple[str, ...] = ()
    seen: int = 0  # when they last came or went
    sitting_out: bool = False
    cohost: bool = False
    rested_at: int = 0
    vouched: tuple[str, int] | None = None  # a loan's player and time, in logs before version 4
    time: Time = "usual"
    removed: bool = False  # while suspended: by a host, and not by a ban
    hidden: tuple[str, ...] = ()  # those of `nodes` on which none of their pages is in sight
    looked_until: int = 0
    silenced: bool = False
    nudged_at: int = 0
    program: bool = False
    since: int = 0  # when they joined: later than `seen` of everyone who was away then
    unchosen: bool = False  # they have a host's powers, which no chosen host gave them
    left: bool = False  # while suspended: whoever had it on loan has gone
    taken_back_at: int = 0  # when they last ended a loan of it

    @property
    def looking(self) -> bool:
        return any(node not in self.hidden for node in self.nodes)

    @property
    def read_until(self) -> int:
        return self.looked_until or self.seen


class ClubTable(Struct, frozen=True, omit_defaults=True):
    id: str
    number: int
    claims: dict[str, int]  # the ticket of each member who belongs there
    heard_at: int
    ticket: int  # the highest given out
    confirmed: int = field(default=0, name="honoured")  # the highest that the table has seen
    dealt: bool = False  # by a seating
    fill: bool = False
    tournament: int = 0  # the number of the one that it counts for
    final: bool = False
    sitters: tuple[Sitter, ...] = ()
    round: int = 0
    leavers: tuple[Leaver, ...] = ()  # until the table has confirmed that they are out
    ends_at: int | None = None
    finish: bool = False  # a host has told it to

    @property
    def begun(self) -> bool:
        return self.dealt or self.round > 0

    @property
    def has_room(self) -> bool:
        return bool(self.confirmed) and len(self.claims) < 4 and not self.tournament


class Tournament(Struct, frozen=True, omit_defaults=True):
    number: int
    seatings: int
    seated: int = 0
    entrants: dict[str, Entrant] = {}
    ends_at: int | None = None  # it runs by itself
    next_at: int = 1  # once no table of its is playing
    champions: tuple[str, ...] = ()


class NextGame(Struct, frozen=True, omit_defaults=True):
    at: int
    first: int  # as the host set it
    weekly: bool = False
    zone: str | None = None
    answers: dict[str, bool] = {}  # whether each member is coming
    announced: bool = False


class Position(Struct, frozen=True, omit_defaults=True):
    """All that a host can change about one member."""

    role: Literal["host", "cohost", "member", "removed"]
    time: Time = "usual"
    unchosen: bool = False


class Arrangement(Struct, frozen=True, omit_defaults=True):
    """All that a host can change about a club, or a part of that."""

    title: tuple[str, str] | UnsetType = UNSET  # a typed one, or else the form of a made one
    rules: Rules | UnsetType = UNSET
    locked: bool | UnsetType = UNSET
    invitation: str | UnsetType = UNSET
    next_game: NextGame | UnsetType | None = UNSET
    positions: dict[str, Position] = {}  # by member


class Loan(Struct, frozen=True, omit_defaults=True):
    """A membership that someone was vouched for. Its earlier player can still take it back."""

    was: Member
    at: int
    joined: int  # how many had joined the club by then
    undo: Arrangement = Arrangement()  # what the borrower has changed, as it was before


class Club(Struct, omit_defaults=True, dict=True):
    """As with a table, no field's value is ever changed in place."""

    id: str
    key: str  # the part of its code that never changes
    invitation: str = field(name="door")  # the part that a new link replaces
    title: str
    rules: Rules
    at: int = 0
    host: str = "m1"
    locked: bool = False
    members: dict[str, Member] = {}
    joined: int = 0  # how many ever have
    removed: tuple[str, ...] = field(default=(), name="banned")  # players, by a host
    screens: dict[str, str] = {}  # the node of each
    tables: dict[str, ClubTable] = {}  # by code
    mail_read: int = 0
    met: dict[str, dict[str, int]] = {}  # times at one table
    partnered: dict[str, dict[str, int]] = {}  # times in one team; with a bot, under one's own id
    ahead: dict[str, dict[str, int]] = {}  # matches that one finished ahead of another
    standings: dict[str, Standing] = {}
    tonight: dict[str, Standing] = {}
    last_match_at: int = 0
    recent: dict[str, PastMatch] = {}
    tournament: Tournament | None = None
    tournaments: int = 0
    champions: tuple[Champion, ...] = ()
    chat: dict[str, Line] | None = None
    closed: bool = False
    source: str = ""  # of whoever opened it
    suspended: dict[str, Member] = {}  # banned or removed; their figures wait for them
    former: dict[str, str] = {}  # the player of each past member whom it still names
    requests: dict[str, str] = {}  # to be vouched for
    screen_passes: tuple[str, ...] = ()
    last_tournament: Tournament | None = None
    seated_lately: tuple[tuple[str, ...], ...] = ()  # the tables of this tournament or evening
    seated_at: int = 0
    next_game: NextGame | None = None
    announced_at: int = 0
    lent: dict[str, tuple[Loan, ...]] = {}  # by member, the oldest first; read it through `loans`
    absent_hosts: dict[str, tuple[str, ...]] = {}  # those taken over from, with their co-hosts
    title_form: str = ""  # if the title was made from the founder's name
    screen_sponsors: dict[str, str] = {}
    agreements: tuple[Agreement, ...] = ()
    generations: dict[str, int] = {}  # of the players who have replaced their token

    def copy(self) -> Self:
        return self.__copy__()  # type: ignore[attr-defined,no-any-return]

    @property
    def code(self) -> str:
        return self.key + self.invitation

    @property
    def nodes(self) -> set[str]:
        return {node for who in self.members.values() for node in who.nodes} | set(
            self.screens.values()
        )

    @property
    def awake(self) -> bool:
        return bool(self.nodes)

    @property
    def blank(self) -> bool:
        return self.joined < 2 and not (self.chat or self.tables or self.last_match_at)

    @property
    def here(self) -> list[str]:
        return [id for id, who in self.members.items() if who.nodes]

    @property
    def away(self) -> dict[str, str]:
        """Names, by player."""
        return {who.player: who.name for who in self.members.values() if not who.nodes}

    @property
    def all_requests(self) -> dict[str, str]:
        return requests.standing(self.requests, self.away) if self.requests else {}

    def can_vouch(self, id: str, asker: str) -> bool:
        """Was this member in the club when the one whom the asker claims to be was last here?"""
        absent = self.members[self.id_of(self.requests[asker]) or ""]
        return self.members[id].since <= absent.seen

    def opponents(self, asker: str) -> list[str]:
        """The members who are here, and in a match with the one whom the asker claims to be."""
        table = self.tables.get(self.table_of(self.id_of(self.requests[asker]) or "") or "")
        return [id for id in self.here if id in table.claims] if table and table.begun else []

    def vouchers(self, asker: str) -> int:
        return sum(self.can_vouch(id, asker) for id in self.here)

    @property
    def loans(self) -> dict[str, tuple[Loan, ...]]:
        """Those that have not lapsed."""
        older = {
            id: (Loan(structs.replace(who, player=who.vouched[0]), who.vouched[1], self.joined),)
            for id, who in self.members.items()
            if who.vouched
        }
        return {
            id: running
            for id, loans in (older | self.lent).items()
            if (running := tuple(loan for loan in loans if self.at - loan.at < LOAN_MS))
        }

    @property
    def lenders(self) -> dict[str, str]:
        """The membership that each of these players can take back."""
        return {loan.was.player: id for id, loans in self.loans.items() for loan in loans}

    @property
    def hosts_have_vanished(self) -> bool:
        hosts = (who for id, who in self.members.items() if self.is_host(id))
        return not any(who.nodes or self.at - who.seen < VANISHED_MS for who in hosts)

    @property
    def unconfirmed(self) -> dict[str, ClubTable]:
        """The tables that have yet to do what the club has decided."""
        return {code: t for code, t in self.tables.items() if t.confirmed < t.ticket}

    @property
    def final_is_next(self) -> bool:
        return bool(self.tournament and self.tournament.seated >= self.tournament.seatings)

    def is_host(self, id: str) -> bool:
        return id == self.host or self.members[id].cohost

    def id_of(self, player: str) -> str | None:
        return next((id for id, who in self.members.items() if who.player == player), None)

    def suspended_id(self, player: str) -> str | None:
        return next((id for id, who in self.suspended.items() if who.player == player), None)

    def has(self, player: str) -> bool:
        return player in self.screens or self.id_of(player) is not None

    def table_of(self, id: str) -> str | None:
        return next((code for code, table in self.tables.items() if id in table.claims), None)

    @property
    def readers(self) -> set[str]:
        """The members who see its chat as it is said. Nobody at one of its tables does."""
        seated = {id for table in self.tables.values() for id in table.claims}
        return {id for id, who in self.members.items() if who.nodes and who.looking} - seated

    def is_playing(self, id: str) -> bool:
        """A seat that they held before they last left the club counts until it is given up."""
        leavers = (one.player for table in self.tables.values() for one in table.leavers)
        return bool(self.table_of(id)) or self.members[id].player in leavers


def joining_order(id: str) -> int:
    """A member's id is "m" and the count of those who had joined by then."""
    return int(id[1:])
