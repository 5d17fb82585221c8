"""What a viewer knows of a club. Members are named by ids that mean nothing elsewhere."""

from msgspec import Struct

from engine.rules import Rules
from protocol.view import Level, Line, MoreRules


class MemberView(Struct, frozen=True, omit_defaults=True):
    name: str
    face: int | None = None
    here: bool = False
    table: str | None = None
    sitting_out: bool = False
    cohost: bool = False


class Standing(Struct, frozen=True):
    matches: int = 0
    wins: int = 0
    points: int = 0


class Sitter(Struct, frozen=True, omit_defaults=True):
    """Someone at one of the club's tables."""

    name: str
    score: int
    member: str | None = None
    bot: Level | None = None
    won: bool = False
    left: bool = False


class TableView(Struct, frozen=True, omit_defaults=True):
    number: int
    sitters: tuple[Sitter, ...]
    round: int = 0  # before the deal, none
    has_room: bool = False
    final: bool = False


class PastMatch(Struct, frozen=True, omit_defaults=True):
    at: int
    sitters: tuple[Sitter, ...]  # the best first
    replays: tuple[str, ...] = ()  # of its last rounds


class Entrant(Struct, frozen=True):
    """In a tournament. Ties are broken in the order of these fields."""

    points: int = 0
    wins: int = 0
    score: int = 0


class TournamentView(Struct, frozen=True):
    seatings: int
    seated: int
    entrants: dict[str, Entrant]
    order: tuple[str, ...]  # the best first


class Champion(Struct, frozen=True, omit_defaults=True):
    at: int
    name: str
    face: int | None = None


class OwnClubView(Struct, frozen=True, omit_defaults=True):
    you: str | None = None
    rivals: dict[str, tuple[int, int]] | None = None  # matches finished ahead of each, and behind
    may_host: bool = False  # every host has vanished


class ClubView(OwnClubView, frozen=True, omit_defaults=True, kw_only=True):
    title: str
    code: str
    host: str
    rules: Rules
    members: dict[str, MemberView]
    standings: dict[str, Standing]
    tonight: dict[str, Standing]
    tonight_until: int
    tables: dict[str, TableView]
    locked: bool = False
    tournament: TournamentView | None = None
    champions: tuple[Champion, ...] = ()
    recent: dict[str, PastMatch] | None = None  # by a rising number
    chat: dict[str, Line] | None = None
    call_ms: int = 0
    more_rules: MoreRules | None = None  # as at a table, with their defaults too
