"""A table's log."""

from typing import Final

from server.formats.entries import LogFormat
from server.game.table.facts import Dealt, Fact, Relabelled, evolve_table
from server.game.table.state import Table

TABLE_LOG: Final = LogFormat(Table, Fact, evolve_table, fresh_start={Dealt, Relabelled})
