"""All there is to know about a club. Checkpoints store it, so its fields are a stored format."""

from typing import Final, Self

from msgspec import Struct

from engine.rules import Rules
from protocol.club import Champion, Entrant, PastMatch, Sitter, Standing
from protocol.view import Line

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


class ClubTable(Struct, frozen=True, omit_defaults=True):
    id: str
    number: int
    claims: dict[str, int]  # the ticket of each member who belongs there
    heard_at: int
    ticket: int  # the highest given out
    honoured: int = 0  # the highest that the table has reported
    dealt: bool = False  # by a seating
    fill: bool = False
    tournament: int = 0  # the number of the one that it counts for
    final: bool = False
    sitters: tuple[Sitter, ...] = ()
    round: int = 0

    @property
    def has_room(self) -> bool:
        return len(self.claims) < 4 and not self.tournament


class Tournament(Struct, frozen=True, omit_defaults=True):
    number: int
    seatings: int
    seated: int = 0
    entrants: dict[str, Entrant] = {}


class Club(Struct, omit_defaults=True):
    """As with a table, no field's value is ever changed in place."""

    id: str
    key: str  # the part of its code that never changes
    door: str
    title: str
    rules: Rules
    at: int = 0
    host: str = "m1"
    locked: bool = False
    members: dict[str, Member] = {}
    joined: int = 0  # how many ever have
    banned: tuple[str, ...] = ()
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

    def copy(self) -> Self:
        return self.__copy__()  # type: ignore[attr-defined,no-any-return]

    @property
    def code(self) -> str:
        return self.key + self.door

    @property
    def nodes(self) -> set[str]:
        return {node for who in self.members.values() for node in who.nodes} | set(
            self.screens.values()
        )

    @property
    def awake(self) -> bool:
        return bool(self.nodes)

    @property
    def here(self) -> list[str]:
        return [id for id, who in self.members.items() if who.nodes]

    @property
    def hosts_have_vanished(self) -> bool:
        hosts = (who for id, who in self.members.items() if self.is_host(id))
        return not any(who.nodes or self.at - who.seen < VANISHED_MS for who in hosts)

    def is_host(self, id: str) -> bool:
        return id == self.host or self.members[id].cohost

    def id_of(self, player: str) -> str | None:
        return next((id for id, who in self.members.items() if who.player == player), None)

    def has(self, player: str) -> bool:
        return player in self.screens or self.id_of(player) is not None

    def table_of(self, id: str) -> str | None:
        return next((code for code, table in self.tables.items() if id in table.claims), None)
