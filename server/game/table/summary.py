"""What is known of a table without opening it."""

from typing import ClassVar, Self

from engine.bots import Level
from server.formats.document import LogSummary, Present, in_pool
from server.game.roster import vouching
from server.game.roster.state import Person
from server.game.table.state import Table


class TableSummary(LogSummary, frozen=True, kw_only=True):
    """The document that describes a table, for lists and for finding it."""

    kind: ClassVar[str] = "table"

    policy: str = "table"
    split: bool = False
    round: int = 0  # of the match that is under way
    club: str | None = None  # the code of its log
    bots: tuple[Level, ...] = ()
    day: str | None = None  # of a daily deal
    challenge: int | None = None
    played_out: bool = False  # a game against bots alone that is over
    spared: int = 0  # how much longer than other tables it is kept

    def indexes(self) -> dict[str, int]:
        """Name its indexes. A spared table expires later, but can give way like a blank one."""
        indexes, later = super().indexes(), self.used + self.spared
        for blank in (False, True) if self.spared else ():
            indexes |= in_pool(self.pool(blank=blank), self.source, later)
        return indexes

    @classmethod
    def of(cls, table: Table, used: int, due: int | None = None, spared: int = 0) -> Self:
        return cls(
            used=used,
            due=due,
            split=table.split,
            source=table.source,
            blank=table.blank,
            people=tuple(Present(p.player, p.name, p.nodes, p.looking) for p in _everyone(table)),
            named=table.roster.mentioned,
            asked_for=vouching.names_asked_for(table.roster),
            lenders=tuple(table.lenders),
            policy=table.policy.name,
            round=table.match.rounds if table.in_match else 0,
            club=table.club_link.club if table.club_link else None,
            bots=tuple(seat.bot for seat in table.occupied.values() if seat.bot),
            day=table.daily.day if table.daily else None,
            challenge=table.challenge,
            played_out=table.policy.waits and table.phase == "match_over" and not table.guests,
            spared=spared,
        )


def _everyone(table: Table) -> list[Person]:
    """The seated people, and then the guests."""
    return [*table.people.values(), *(table.roster.people[id] for id in table.guests)]
