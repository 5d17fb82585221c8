"""Reading the stored logs from outside, which wakes no table and no club."""

import asyncio
import sqlite3
from contextlib import closing

from server.game.club.kind import CLUB_LOG
from server.game.club.state import Club
from server.game.table.facts import Finished, Scored
from server.game.table.log import TABLE_LOG
from server.game.table.state import Table
from server.store.base import Store
from server.store.errors import StoreDown
from tools.faults.losses import Losses


def table_from(entries: list[bytes]) -> Table | None:
    return TABLE_LOG.load([TABLE_LOG.decode(entry) for entry in entries]) if entries else None


class Logs:
    def __init__(self, store: Store | str, losses: Losses) -> None:
        """A SQLite file is given by its path, because only the server may open it as a store."""
        self._store, self.losses = store, losses

    async def read(self, code: str) -> list[bytes]:
        """Only what no failover will take back."""
        while True:
            await self.losses.settled.wait()
            entries = await self._read(code)
            if self.losses.settled.is_set():
                return entries

    async def table(self, code: str) -> Table | None:
        return table_from(await self.read(code))

    async def club(self, log: str) -> Club:
        return CLUB_LOG.load([CLUB_LOG.decode(entry) for entry in await self.read(log)])

    async def _read(self, code: str) -> list[bytes]:
        while True:
            try:
                if not isinstance(self._store, str):
                    return await self._store.read(code)
                with closing(sqlite3.connect(self._store)) as db:
                    rows = db.execute("SELECT entry FROM log WHERE code = ? ORDER BY seq", (code,))
                    return [entry for (entry,) in rows]
            except (StoreDown, sqlite3.OperationalError):
                await asyncio.sleep(0.2)

    async def endings(self, code: str) -> list[Table]:
        """The table as it stood each time that its match ended, which should be once."""
        table, endings = None, []
        for entry in map(TABLE_LOG.decode, await self.read(code)):
            first, table = table is None, TABLE_LOG.follow(table, entry)
            ends = sum(isinstance(f, Scored | Finished) and f.result.final for f in entry.facts)
            # A checkpoint may have replaced the entry that ended it.
            endings += [table] * (ends or (first and table.phase == "match_over"))
        return endings
