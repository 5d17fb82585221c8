"""A table's log."""

from typing import Final, get_args

from engine.rules import LATER_RULES, version_for
from server.entries import Entry, LogFormat
from server.table.facts import Dealt, Fact, LaterFact, evolve_table
from server.table.state import Table

_LATER_FACTS: Final = frozenset(get_args(LaterFact))


def _version_for(table: Table, facts: tuple[Fact, ...]) -> int:
    """As low as can be, so that during an upgrade old nodes refuse only what they would harm."""
    later = (
        table.locked
        or table.hold
        or table.tie
        or table.open
        or not _LATER_FACTS.isdisjoint(map(type, facts))
    )
    if table.watchers and not all(watcher.nodes for watcher in table.watchers):
        later = True
    in_play = version_for(table.round.rules) if table.round else 1
    return max(2 if later else 1, version_for(table.rules), in_play)


TABLE_LOG: Final = LogFormat(
    Entry[Table, Fact],
    newest_version=max([2, *LATER_RULES.values()]),
    version_for=_version_for,
    evolve=evolve_table,
    fresh_start=Dealt,
)
