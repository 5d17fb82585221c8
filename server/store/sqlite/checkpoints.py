"""Moving the write-ahead log into the file, without meeting SQLite's WAL-reset bug.

Up to 3.51.2, if a write starts the log over while a checkpoint is starting on another connection,
commits are lost and the file is damaged (sqlite.org/wal.html). So a read transaction, the pin, is
open at all times. A pin that reads from the log keeps every process from starting it over. A pin
that reads only from the file keeps every process's checkpoint from copying anything. Either way one
half of the race cannot run, and the pin only moves between our checkpoints.
"""

import asyncio
import sqlite3
from pathlib import Path
from typing import Final

from server.store.errors import StoreDown
from server.store.sqlite.file import uri

_READ: Final = "SELECT 1 FROM sqlite_master LIMIT 1"


class Checkpointer:
    def __init__(self, path: Path, write_lock: asyncio.Lock) -> None:
        self._write_lock = write_lock
        self._pin = sqlite3.connect(uri(path, "ro"), uri=True, isolation_level=None, timeout=0)
        self._copier = sqlite3.connect(uri(path, "rw"), uri=True, check_same_thread=False)
        self._copier.execute(_READ).fetchall()  # opened later, a deleted log would be made anew
        self._move_pin()

    async def run(self) -> None:
        try:
            await self._copy()
            await self._copy()  # what was written meanwhile
            # The log starts over only once all of it is copied. What is left by now is small.
            async with self._write_lock:
                await self._copy()
                self._move_pin()
        except sqlite3.Error as error:
            raise StoreDown(f"a checkpoint failed: {error}") from error

    def close(self) -> None:
        self._pin.close()
        self._copier.close()

    async def _copy(self) -> None:
        self._move_pin()  # a checkpoint stops where the pin is
        await asyncio.to_thread(self._copier.executescript, "PRAGMA wal_checkpoint(PASSIVE)")

    def _move_pin(self) -> None:
        self._pin.rollback()
        self._pin.execute("BEGIN")
        self._pin.execute(_READ).fetchall()
