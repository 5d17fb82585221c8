"""What can happen in a club. These are stored, and check no rule."""

from itertools import permutations
from typing import Final, Literal, TypeVar

from msgspec import Struct, field, structs

from engine.rules import Rules
from protocol.club import Champion, PastMatch, Sitter, Standing
from protocol.view import Line
from server.club.state import EVENING_MS, Club, ClubTable, Loan, Member, NextGame, Tournament
from server.notifications import What
from server.people import screens
from server.people.chat import with_line
from server.people.identity import Out
from server.people.requests import Agreement

CHAT_LINES: Final = 100
RECENT_MATCHES: Final = 20
CHAMPIONS: Final = 100
REMOVED: Final = 200

V = TypeVar("V")


class Fact(Struct, frozen=True, omit_defaults=True):
    def apply(self, club: Club) -> None:
        pass


class Touched(Fact, tag="touched", frozen=True):
    """Nothing has changed, but the club is in use."""


class MemberSet(Fact, tag="member_set", frozen=True):
    id: str
    member: Member

    def apply(self, club: Club) -> None:
        if self.id in club.suspended:
            club.suspended = without(club.suspended, self.id)
        else:
            club.joined += self.id not in club.members
        club.members = club.members | {self.id: self.member}


class MemberGone(Fact, tag="member_gone", frozen=True):
    """A member has left or was removed. Their figures go with them."""

    id: str
    player: str
    removed: bool = False
    out: Out | None = None

    def apply(self, club: Club) -> None:
        id = self.id
        club.members, club.suspended = without(club.members, id), without(club.suspended, id)
        club.standings, club.tonight = without(club.standings, id), without(club.tonight, id)
        club.met, club.partnered, club.ahead = (
            {one: without(row, id) for one, row in counts.items() if one != id}
            for counts in (club.met, club.partnered, club.ahead)
        )
        if self.removed:
            club.removed = (*club.removed, self.player)[-REMOVED:]


class Suspended(Fact, tag="suspended", frozen=True):
    id: str
    player: str
    removed: bool = False
    gone: Literal["left", "erased"] | None = None  # a borrower has; the membership waits

    def apply(self, club: Club) -> None:
        member = structs.replace(
            club.members[self.id],
            nodes=(),
            cohost=False,
            removed=self.removed,
            left=self.gone is not None,
        )
        club.members = without(club.members, self.id)
        club.suspended = club.suspended | {self.id: member}
        if self.removed:
            club.removed = (*club.removed, self.player)[-REMOVED:]


class SuspendedRenamed(Fact, tag="suspended_renamed", frozen=True):
    id: str
    name: str

    def apply(self, club: Club) -> None:
        renamed = structs.replace(club.suspended[self.id], name=self.name, face=None)
        club.suspended = club.suspended | {self.id: renamed}


class Readmitted(Fact, tag="readmitted", frozen=True):
    player: str

    def apply(self, club: Club) -> None:
        club.removed = tuple(player for player in club.removed if player != self.player)


class GenerationsSet(Fact, tag="generations_set", frozen=True):
    generations: dict[str, int]

    def apply(self, club: Club) -> None:
        club.generations = self.generations


class LoansSet(Fact, tag="loans_set", frozen=True):
    id: str
    loans: tuple[Loan, ...]

    def apply(self, club: Club) -> None:
        club.lent = without(club.lent, self.id) | ({self.id: self.loans} if self.loans else {})
        if (who := club.members.get(self.id)) and who.vouched:
            club.members = club.members | {self.id: structs.replace(who, vouched=None)}


class ScreenSponsors(Fact, tag="screen_sponsors", frozen=True):
    sponsors: dict[str, str]

    def apply(self, club: Club) -> None:
        club.screen_sponsors = self.sponsors


class ScreenPasses(Fact, tag="screen_passes", frozen=True):
    players: tuple[str, ...]

    def apply(self, club: Club) -> None:
        club.screen_passes = self.players


class SeatedLately(Fact, tag="seated_lately", frozen=True):
    tables: tuple[tuple[str, ...], ...]

    def apply(self, club: Club) -> None:
        club.seated_lately, club.seated_at = self.tables, club.at


class Requested(Fact, tag="requested", frozen=True):
    requests: dict[str, str]

    def apply(self, club: Club) -> None:
        club.requests = self.requests


class AgreementsSet(Fact, tag="agreements_set", frozen=True):
    agreements: tuple[Agreement, ...]

    def apply(self, club: Club) -> None:
        club.agreements = self.agreements


class Relabelled(Fact, tag="relabelled", frozen=True):
    """All that remembers names, after a member has gone or their name has changed."""

    title: str
    chat: dict[str, Line] | None
    recent: dict[str, PastMatch]
    champions: tuple[Champion, ...]
    tables: dict[str, ClubTable]
    former: dict[str, str]

    def apply(self, club: Club) -> None:
        for name, value in structs.asdict(self).items():
            setattr(club, name, value)


class ScreenSet(Fact, tag="screen_set", frozen=True):
    player: str
    node: str | None

    def apply(self, club: Club) -> None:
        club.screens = screens.with_screen(club.screens, self.player, self.node)


class Arranged(Fact, tag="arranged", frozen=True):
    """What is not given stays as it is."""

    title: str | None = None
    rules: Rules | None = None
    locked: bool | None = None
    invitation: str | None = field(default=None, name="door")
    host: str | None = None
    absent_hosts: dict[str, tuple[str, ...]] | None = None
    title_form: str | None = None

    def apply(self, club: Club) -> None:
        for name, value in structs.asdict(self).items():
            if value is not None:
                setattr(club, name, value)


class Said(Fact, tag="said", frozen=True):
    line: Line

    def apply(self, club: Club) -> None:
        club.chat = with_line(club.chat, self.line, CHAT_LINES)


class TableSet(Fact, tag="table_set", frozen=True):
    code: str
    table: ClubTable | None

    def apply(self, club: Club) -> None:
        tables = club.tables
        club.tables = tables | {self.code: self.table} if self.table else without(tables, self.code)


class MailRead(Fact, tag="mail_read", frozen=True):
    up_to: int

    def apply(self, club: Club) -> None:
        club.mail_read = self.up_to


class Met(Fact, tag="met", frozen=True):
    members: tuple[str, ...]
    partners: tuple[tuple[str, str], ...] = ()

    def apply(self, club: Club) -> None:
        pairs = {*self.partners, *((other, one) for one, other in self.partners)}
        club.partnered = _counting(club.partnered, sorted(pairs))
        club.met = _counting(club.met, list(permutations(self.members, 2)))


class Counted(Fact, tag="counted", frozen=True):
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


class TournamentSet(Fact, tag="tournament_set", frozen=True):
    tournament: Tournament | None

    def apply(self, club: Club) -> None:
        club.tournament = self.tournament
        if self.tournament:
            club.tournaments = self.tournament.number


class TournamentOver(Fact, tag="tournament_over", frozen=True):
    tournament: Tournament

    def apply(self, club: Club) -> None:
        club.tournament, club.last_tournament = None, self.tournament


class NextGameSet(Fact, tag="next_game_set", frozen=True):
    game: NextGame | None

    def apply(self, club: Club) -> None:
        club.next_game = self.game


class Notified(Fact, tag="notified", frozen=True):
    what: What
    members: tuple[str, ...]
    by: str | None = None

    def apply(self, club: Club) -> None:
        if self.what == "next_game":
            club.announced_at = club.at
        elif self.what == "nudge":
            told = {id: structs.replace(club.members[id], nudged_at=club.at) for id in self.members}
            club.members = club.members | told


class Crowned(Fact, tag="crowned", frozen=True):
    champion: Champion

    def apply(self, club: Club) -> None:
        club.champions = (*club.champions, self.champion)[-CHAMPIONS:]


class Deleted(Fact, tag="deleted", frozen=True):
    by_operator: bool = False

    def apply(self, club: Club) -> None:
        club.closed = True


def evolve_club(club: Club, at: int, facts: tuple[Fact, ...]) -> Club:
    club = club.copy()
    club.at = at
    for fact in facts:
        fact.apply(club)
    return club


def rank(sitter: Sitter) -> tuple[bool, bool, int, int]:
    """Higher is better. Whoever walked out comes last."""
    return sitter.won, not sitter.left, -sitter.place, sitter.score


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
