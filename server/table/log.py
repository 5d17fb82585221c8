"""A table's log."""

from typing import Final

from engine.rules import LATER_RULES, version_for
from server.entries import Entry, LogFormat
from server.table.facts import Dealt, Fact, evolve_table
from server.table.state import Table


def _version_for(table: Table) -> int:
    """As low as can be, so that during an upgrade old nodes refuse only what they would harm."""
    return max(version_for(table.rules), version_for(table.round.rules) if table.round else 1)


TABLE_LOG: Final = LogFormat(
    Entry[Table, Fact],
    newest_version=max([1, *LATER_RULES.values()]),
    version_for=_version_for,
    evolve=evolve_table,
    fresh_start=Dealt,
)
