"""One decision in a club while it is being made, and what it needs from outside."""

from collections.abc import Callable
from random import Random

from msgspec import Struct, structs

from server.game.club.facts import MembershipSet, SummaryRenewed, evolve_club
from server.game.club.state import Club
from server.game.roster import screens
from server.game.roster.draft import Draft
from server.game.roster.facts import Forgotten
from server.game.table.draft import Timing


class ClubContext(Struct, frozen=True):
    """What a decision needs from outside the club."""

    timing: Timing
    rng: Random
    new_table_code: Callable[[], str]
    new_invitation: Callable[[], str]
    new_id: Callable[[], str]
    chat: bool = True
    reports: bool = False
    push: bool = False
    weekly_after: Callable[[int, int, str | None], int] = lambda after, first, zone: first


class ClubDraft(Draft[Club]):
    """A copy of the club, and the facts that have changed it so far."""

    def __init__(self, club: Club, now: int, context: ClubContext) -> None:
        self.club, self.context = evolve_club(club, now, ()), context
        super().__init__(club, self.club, now)

    def amend_membership(self, id: str, **changes: object) -> None:
        old = self.club.membership(id)
        if (new := structs.replace(old, **changes)) != old:
            self.add(MembershipSet(id, new))

    def finish(self) -> None:
        """Note how far each member has read, and close the screens of those who have gone."""
        before, club = self.before, self.club
        if before.members is not club.members or before.tables is not club.tables:
            stopped = before.readers - club.readers
            for id in (id for id in before.members if id in club.members):
                until = self.now if id in stopped else before.read_until(id)
                if club.read_until(id) != until:
                    self.amend_membership(id, looked_until=until)
        if before.members is not club.members:
            were = {who.player for who in before.members.values()}
            screens.close(self, were - {who.player for who in club.members.values()})
        if before.lent is not club.lent and _players_named(before) - _players_named(club):
            self.add(Forgotten())  # or no erasure could find their names in the earlier entries
        if club.has_older_summary:
            self.add(SummaryRenewed())
        super().finish()


def _players_named(club: Club) -> set[str]:
    lenders = (loan.was for loans in club.lent.values() for loan in loans)
    return {who.player for who in (*club.members.values(), *club.roster.former.values(), *lenders)}
