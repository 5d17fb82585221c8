"""What is known of a table without opening it."""

from typing import ClassVar, Self

from server.documents import LogSummary, Present
from server.people import requests
from server.table import identity
from server.table.state import Table


class TableSummary(LogSummary, frozen=True, kw_only=True):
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
            people=tuple(
                Present(p.player, p.name, p.nodes, getattr(p, "looking", False))
                for p in table.everyone
                if p.player
            ),
            named=identity.named(table),
            asked_for=requests.names_asked_for(table.all_requests, table.away),
            lenders=tuple(table.lenders),
            policy=table.policy.name,
            round=table.match.rounds if table.in_match else 0,
            club=table.club_link.club if table.club_link else None,
        )
