"""What can happen in a club. These are stored, and check no rule."""

from itertools import permutations
from typing import Final, TypeAlias, TypeVar

from msgspec import Struct, structs

from engine.rules import Rules
from protocol.club import Champion, PastMatch, Sitter, Standing
from protocol.view import Line
from server.club.state import EVENING_MS, Club, ClubTable, Member, Tournament
from server.people.chat import with_line

CHAT_LINES: Final = 100
RECENT_MATCHES: Final = 20
CHAMPIONS: Final = 100
BANNED: Final = 200

V = TypeVar("V")


class _Fact(Struct, frozen=True, omit_defaults=True):
    def apply(self, club: Club) -> None:
        pass


class Touched(_Fact, tag="touched", frozen=True):
    """Nothing has changed, but the club is in use."""


class MemberSet(_Fact, tag="member_set", frozen=True):
    id: str
    member: Member

    def apply(self, club: Club) -> None:
        club.joined += self.id not in club.members
        club.members = club.members | {self.id: self.member}


class MemberGone(_Fact, tag="member_gone", frozen=True):
    """Their figures go with them."""

    id: str
    player: str
    removed: bool = False

    def apply(self, club: Club) -> None:
        id = self.id
        club.members = without(club.members, id)
        club.standings, club.tonight = without(club.standings, id), without(club.tonight, id)
        club.met, club.partnered, club.ahead = (
            {one: without(row, id) for one, row in counts.items() if one != id}
            for counts in (club.met, club.partnered, club.ahead)
        )
        if self.removed:
            club.banned = (*club.banned, self.player)[-BANNED:]


class ScreenSet(_Fact, tag="screen_set", frozen=True):
    player: str
    node: str | None

    def apply(self, club: Club) -> None:
        others = without(club.screens, self.player)
        club.screens = others | {self.player: self.node} if self.node else others


class Arranged(_Fact, tag="arranged", frozen=True):
    """What is not given stays as it is."""

    title: str | None = None
    rules: Rules | None = None
    locked: bool | None = None
    door: str | None = None
    host: str | None = None

    def apply(self, club: Club) -> None:
        for name, value in structs.asdict(self).items():
            if value is not None:
                setattr(club, name, value)


class Said(_Fact, tag="said", frozen=True):
    line: Line

    def apply(self, club: Club) -> None:
        club.chat = with_line(club.chat, self.line, CHAT_LINES)


class TableSet(_Fact, tag="table_set", frozen=True):
    code: str
    table: ClubTable | None

    def apply(self, club: Club) -> None:
        tables = club.tables
        club.tables = tables | {self.code: self.table} if self.table else without(tables, self.code)


class MailRead(_Fact, tag="mail_read", frozen=True):
    up_to: int

    def apply(self, club: Club) -> None:
        club.mail_read = self.up_to


class Met(_Fact, tag="met", frozen=True):
    members: tuple[str, ...]
    partners: tuple[tuple[str, str], ...] = ()

    def apply(self, club: Club) -> None:
        pairs = {*self.partners, *((other, one) for one, other in self.partners)}
        club.partnered = _counting(club.partnered, sorted(pairs))
        club.met = _counting(club.met, list(permutations(self.members, 2)))


class Counted(_Fact, tag="counted", frozen=True):
    match: PastMatch

    def apply(self, club: Club) -> None:
        members = {one.member: one for one in self.match.sitters if one.member}
        if club.at - club.last_match_at > EVENING_MS:
            club.tonight = {}
        club.standings, club.tonight = _with(club.standings, members), _with(club.tonight, members)
        club.last_match_at = club.at
        pairs = [(a, b) for a, b in permutations(members, 2) if rank(members[a]) > rank(members[b])]
        club.ahead = _counting(club.ahead, pairs)
        number = int(max(club.recent, key=int, default=0)) + 1
        club.recent = dict([*club.recent.items(), (str(number), self.match)][-RECENT_MATCHES:])


class TournamentSet(_Fact, tag="tournament_set", frozen=True):
    tournament: Tournament | None

    def apply(self, club: Club) -> None:
        club.tournament = self.tournament
        if self.tournament:
            club.tournaments = self.tournament.number


class Crowned(_Fact, tag="crowned", frozen=True):
    champion: Champion

    def apply(self, club: Club) -> None:
        club.champions = (*club.champions, self.champion)[-CHAMPIONS:]


class Deleted(_Fact, tag="deleted", frozen=True):
    def apply(self, club: Club) -> None:
        club.closed = True


Fact: TypeAlias = (
    Touched
    | MemberSet
    | MemberGone
    | ScreenSet
    | Arranged
    | Said
    | TableSet
    | MailRead
    | Met
    | Counted
    | TournamentSet
    | Crowned
    | Deleted
)


def evolve_club(club: Club, at: int, facts: tuple[Fact, ...]) -> Club:
    club = club.copy()
    club.at = at
    for fact in facts:
        fact.apply(club)
    return club


def rank(sitter: Sitter) -> tuple[bool, bool, int]:
    """Higher is better. Whoever walked out comes last."""
    return sitter.won, not sitter.left, sitter.score


def without(items: dict[str, V], key: str) -> dict[str, V]:
    return {other: value for other, value in items.items() if other != key}


def _counting(
    counts: dict[str, dict[str, int]], pairs: list[tuple[str, str]]
) -> dict[str, dict[str, int]]:
    counts = dict(counts)
    for one, other in pairs:
        row = counts.get(one, {})
        counts[one] = row | {other: row.get(other, 0) + 1}
    return counts


def _with(standings: dict[str, Standing], members: dict[str, Sitter]) -> dict[str, Standing]:
    standings = dict(standings)
    for id, one in members.items():
        was = standings.get(id, Standing())
        standings[id] = Standing(was.matches + 1, was.wins + one.won, was.points + one.score)
    return standings
