"""What can happen in a club. These are stored, and check no rule.

What happens to its people themselves is in `server/game/roster/facts.py`.
"""

from collections.abc import Iterable
from itertools import permutations
from typing import Final

from msgspec import Struct, field, structs

from engine.rules import Rules
from protocol.club import PastMatch, Sitter, Standing
from server.game.club.state import (
    EVENING_MS,
    Club,
    ClubTable,
    Crown,
    Loan,
    Membership,
    NextGame,
    Suspension,
    Tournament,
    joining_order,
)
from server.game.notifications import What
from server.game.roster.facts import RosterFact, set_given, without

RECENT_MATCHES: Final = 20
CHAMPIONS: Final = 100


class Fact(Struct, frozen=True, omit_defaults=True):
    def apply(self, club: Club) -> None:
        pass


class Touched(Fact, tag="touched", frozen=True):
    """Nothing has changed, but the club is in use."""


class SummaryRenewed(Fact, tag="summary_renewed", frozen=True):
    """This entry replaces the summary that an earlier release stored."""

    def apply(self, club: Club) -> None:
        club.has_older_summary = False


class MembershipSet(Fact, tag="membership_set", frozen=True):
    """A membership has begun, changed or been resumed."""

    id: str
    membership: Membership = Membership()

    def apply(self, club: Club) -> None:
        club.joined = max(club.joined, joining_order(self.id))
        club.memberships = club.memberships | {self.id: self.membership}
        club.suspended = without(club.suspended, self.id)


class MembershipSuspended(Fact, tag="membership_suspended", frozen=True):
    id: str
    why: Suspension

    def apply(self, club: Club) -> None:
        club.suspended = club.suspended | {self.id: self.why}


class MembershipEnded(Fact, tag="membership_ended", frozen=True):
    """A membership is over for good, and its figures go with it."""

    id: str

    def apply(self, club: Club) -> None:
        id = self.id
        club.memberships = without(club.memberships, id)
        club.suspended = without(club.suspended, id)
        club.standings, club.tonight = without(club.standings, id), without(club.tonight, id)
        club.met, club.partnered, club.ahead = (
            {one: without(row, id) for one, row in counts.items() if one != id}
            for counts in (club.met, club.partnered, club.ahead)
        )


class LoansSet(Fact, tag="loans_set", frozen=True):
    id: str
    loans: tuple[Loan, ...]

    def apply(self, club: Club) -> None:
        club.lent = without(club.lent, self.id) | ({self.id: self.loans} if self.loans else {})


class SeatedLately(Fact, tag="seated_lately", frozen=True):
    tables: tuple[tuple[str, ...], ...]

    def apply(self, club: Club) -> None:
        club.seated_lately, club.seated_at = self.tables, club.at


class Arranged(Fact, tag="arranged", frozen=True):
    """Each field that is given replaces the club's field of that name."""

    typed_title: str | None = field(default=None, name="title")
    title_form: str | None = None
    rules: Rules | None = None
    invitation: str | None = field(default=None, name="door")

    def apply(self, club: Club) -> None:
        set_given(self, club)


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
    """These members have sat at one table."""

    members: tuple[str, ...]
    partners: tuple[tuple[str, str], ...] = ()

    def apply(self, club: Club) -> None:
        pairs = {*self.partners, *((other, one) for one, other in self.partners)}
        club.partnered = _counting(club.partnered, sorted(pairs))
        club.met = _counting(club.met, list(permutations(self.members, 2)))


class Counted(Fact, tag="counted", frozen=True):
    """A finished match counts towards the standings."""

    match: PastMatch

    def apply(self, club: Club) -> None:
        members = {one.counts_for: one for one in self.match.sitters if one.counts_for}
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
            club.tournaments = max(club.tournaments, self.tournament.number)


class TournamentOver(Fact, tag="tournament_over", frozen=True):
    tournament: Tournament

    def apply(self, club: Club) -> None:
        club.tournament, club.last_tournament = None, self.tournament


class NextGameSet(Fact, tag="next_game_set", frozen=True):
    game: NextGame | None

    def apply(self, club: Club) -> None:
        club.next_game = self.game


class Notified(Fact, tag="notified", frozen=True):
    """These members are to get a notification."""

    what: What
    members: tuple[str, ...]
    by: str | None = None

    def apply(self, club: Club) -> None:
        if self.what == "next_game":
            club.announced_at = club.at
        elif self.what == "nudge":
            told = {
                id: structs.replace(club.membership(id), nudged_at=club.at) for id in self.members
            }
            club.memberships = club.memberships | told


class Crowned(Fact, tag="crowned", frozen=True):
    champion: Crown

    def apply(self, club: Club) -> None:
        club.champions = (*club.champions, self.champion)[-CHAMPIONS:]


class Deleted(Fact, tag="deleted", frozen=True):
    by_operator: bool = False

    def apply(self, club: Club) -> None:
        club.closed, club.closed_by_operator = True, self.by_operator


def evolve_club(club: Club, at: int, facts: Iterable[Fact | RosterFact]) -> Club:
    """The club after one entry of its log."""
    club = club.copy()
    club.at = at
    for fact in facts:
        fact.apply(club)
    return club


def rank(sitter: Sitter) -> tuple[bool, bool, int, int]:
    """A key that orders a match's sitters. Higher is better, and whoever walked out is last."""
    return sitter.won, not sitter.left, -sitter.place, sitter.score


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
