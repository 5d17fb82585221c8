"""One decision in a club while it is being made, and what it needs from outside."""

from collections.abc import Callable
from random import Random

from msgspec import Struct, structs

from server.club.facts import (
    AgreementsSet,
    Fact,
    MemberSet,
    Requested,
    ScreenPasses,
    ScreenSet,
    evolve_club,
)
from server.club.state import Club
from server.people import requests, screens
from server.table.draft import Timing


class ClubContext(Struct, frozen=True):
    timing: Timing
    rng: Random
    new_table_code: Callable[[], str]
    new_invitation: Callable[[], str]
    new_id: Callable[[], str]
    chat: bool = True
    reports: bool = False
    push: bool = False
    weekly_after: Callable[[int, int, str | None], int] = lambda after, first, zone: first


class ClubDraft:
    def __init__(self, club: Club, now: int, context: ClubContext) -> None:
        self.now, self.context = now, context
        self.before = club
        self.club = evolve_club(club, now, ())
        self.facts: list[Fact] = []

    @property
    def state(self) -> Club:
        return self.club

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        fact.apply(self.club)

    def amend(self, id: str, **changes: object) -> None:
        member = structs.replace(self.club.members[id], **changes)
        if member != self.club.members[id]:
            self.add(MemberSet(id, member))

    def finish(self) -> None:
        before, club = self.before, self.club
        if before.members is not club.members or before.tables is not club.tables:
            stopped = before.readers - club.readers
            for id, was in before.members.items():
                until = self.now if id in stopped else was.read_until
                if (now := club.members.get(id)) and now.read_until != until:
                    self.amend(id, looked_until=until)
        if before.members is not club.members and (club.screens or club.screen_passes):
            self._close_screens_of_the_gone()
        if club.requests and (left := requests.standing(club.requests, club.away)) != club.requests:
            self.add(Requested(left))
        agreements = requests.standing_agreements(club.agreements, club.requests)
        if agreements != club.agreements:
            self.add(AgreementsSet(agreements))

    def _close_screens_of_the_gone(self) -> None:
        """However someone ceased to be a member, their screens and televisions go with them."""
        were = {who.player for who in self.before.members.values()}
        self.close_screens_of(were - {who.player for who in self.club.members.values()})

    def close_screens_of(self, players: set[str]) -> None:
        club, sponsors = self.club, self.club.screen_sponsors
        passes = tuple(p for p in club.screen_passes if screens.sponsor(sponsors, p) not in players)
        closing = [one for one in club.screens if screens.sponsor(sponsors, one) in players]
        if closing or passes != club.screen_passes:
            self.add(ScreenPasses(passes))
        for screen in closing:
            self.add(ScreenSet(screen, None))
