"""All there is to know about a club. Checkpoints store it, so its fields are a stored format."""

from typing import Final, Self

from msgspec import Struct, field

from engine.rules import Rules
from protocol.club import Champion, Entrant, PastMatch, Sitter, Standing
from protocol.view import Line, Time
from server.people import requests
from server.table.club_table import Leaver

EVENING_MS: Final = 8 * 3_600_000  # a longer gap than this begins a new one
VANISHED_MS: Final = 14 * 86_400_000


class Member(Struct, frozen=True, omit_defaults=True):
    player: str  # the hash of their token
    name: str
    face: int | None = None
    nodes: tuple[str, ...] = ()
    seen: int = 0  # when they last came or went
    sitting_out: bool = False
    cohost: bool = False
    rested_at: int = 0
    vouched: tuple[str, int] | None = None  # the player whose membership this was, and until when
    time: Time = "usual"
    removed: bool = False  # while suspended: by a host, and not by a ban
    hidden: tuple[str, ...] = ()  # those of `nodes` on which none of their pages is in sight
    looked_until: int = 0
    silenced: bool = False
    nudged_at: int = 0
    program: bool = False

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

    @property
    def vouchers(self) -> int:
        return len(self.here)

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

    def id_taken_from(self, player: str) -> str | None:
        """The membership that this player had until someone else was lately vouched for."""
        return next((id for id in self.members if self.previous_player(id) == player), None)

    def previous_player(self, id: str) -> str | None:
        vouched = self.members[id].vouched
        return vouched[0] if vouched and self.at - vouched[1] < VANISHED_MS else None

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
