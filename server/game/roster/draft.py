"""One decision at a table or in a club, while it is being made."""

from typing import Any, Final, Generic, TypeVar

from msgspec import structs

from server.game.roster.facts import Forgotten, PersonGone, PersonSet, RosterChanged, WhyGone
from server.game.roster.state import Place, Roster

P = TypeVar("P", bound=Place)

_SPARE_ROWS: Final = 32  # forgetting costs a checkpoint, so it is done for many at once


class Draft(Generic[P]):
    """A copy of a place, and the facts that have changed it so far."""

    __slots__ = ("before", "facts", "now", "state")

    def __init__(self, before: P, copy: P, now: int) -> None:
        self.before, self.state, self.now = before, copy, now
        self.facts: list[Any] = []

    @property
    def roster(self) -> Roster:
        return self.state.roster

    def add(self, fact: Any) -> None:
        self.facts.append(fact)
        fact.apply(self.state)

    def amend(self, id: str, /, **changes: object) -> None:
        """Change a person's row. If it is so already, no fact is added."""
        person = structs.replace(self.roster.people[id], **changes)
        if person != self.roster.people[id]:
            self.add(PersonSet(id, person))

    def change_roster(self, **fields: Any) -> None:
        """Set fields of the roster. Those that are so already are not stored."""
        if new := {name: one for name, one in fields.items() if one != getattr(self.roster, name)}:
            self.add(RosterChanged(**new))

    def dismiss(self, id: str, why: WhyGone | None) -> None:
        """Take a person off the roster. The caller has already freed their seat or membership."""
        self.add(PersonGone(id, self.roster.people[id].player, why))

    def finish(self) -> None:
        """Add what follows from any decision, however people came or went in it."""
        roster = self.state.roster
        if roster.requests or roster.agreements:
            self.drop_lapsed_requests()
        if roster.former is not self.before.roster.former and len(roster.former) > _SPARE_ROWS:
            # Whoever has only just gone is still to be named in this entry's events.
            spare = (roster.former.keys() & self.before.roster.former) - {*self.state.history()}
            if len(spare) > _SPARE_ROWS:
                self.add(Forgotten(tuple(sorted(spare))))

    def drop_lapsed_requests(self) -> None:
        """Drop the requests that have lapsed, and the agreements to them."""
        requests = self.roster.open_requests
        agreed = (one for one in self.roster.agreements if requests.get(one.asker) == one.absent)
        self.change_roster(requests=requests, agreements=tuple(agreed))
