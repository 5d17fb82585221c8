"""What is known of a table without opening it."""

from typing import ClassVar, Self

from server.formats.document import LogSummary, Present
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

    @classmethod
    def of(cls, table: Table, used: int, due: int | None = None) -> Self:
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
        )


def _everyone(table: Table) -> list[Person]:
    """The seated people, and then the guests."""
    return [*table.people.values(), *(table.roster.people[id] for id in table.guests)]
