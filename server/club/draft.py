"""Scratch paper for one decision in a club."""

from collections.abc import Callable
from random import Random

from msgspec import Struct, structs

from server.club.facts import Fact, MemberSet, evolve_club
from server.club.state import Club
from server.table.draft import Timing


class ClubContext(Struct, frozen=True):
    timing: Timing
    rng: Random
    new_table_code: Callable[[], str]
    new_door: Callable[[], str]
    new_id: Callable[[], str]


class ClubDraft:
    def __init__(self, club: Club, now: int, context: ClubContext) -> None:
        self.now, self.context = now, context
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
