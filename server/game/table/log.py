"""How a table's log is stored."""

from typing import Final

from server.formats.entries import LogFormat
from server.game.roster.facts import Forgotten, RosterFact
from server.game.table import older
from server.game.table.facts import Dealt, Fact, evolve_table
from server.game.table.state import Table

TABLE_LOG: Final[LogFormat[Table, Fact | RosterFact]] = LogFormat(
    Table, (Fact, RosterFact), evolve_table, fresh_start={Dealt, Forgotten}, older=older.FORMAT
)
