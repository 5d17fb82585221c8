"""A table's log."""

from typing import Final

from server.entries import LogFormat
from server.table.facts import Dealt, Fact, Relabelled, evolve_table
from server.table.state import Table

TABLE_LOG: Final = LogFormat(Table, Fact, evolve_table, fresh_start={Dealt, Relabelled})
