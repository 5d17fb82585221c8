"""Moving the write-ahead log into the file, without meeting SQLite's WAL-reset bug.

Up to 3.51.2, if a write starts the log over while a checkpoint is starting on another connection,
commits are lost and the file is damaged (sqlite.org/wal.html). So a read transaction, the pin, is
open at all times. A pin that reads from the log keeps every process from starting it over. A pin
that reads only from the file keeps every process's checkpoint from copying anything. Either way one
half of the race cannot run, and the pin only moves between our checkpoints and commits.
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
        self._write_lock, self._running = write_lock, asyncio.Lock()
        self._pin = sqlite3.connect(uri(path, "ro"), uri=True, isolation_level=None, timeout=0)
        self._copier = sqlite3.connect(
            uri(path, "rw"), uri=True, check_same_thread=False, timeout=0
        )
        self._copier.executescript(
            "PRAGMA checkpoint_fullfsync = ON; PRAGMA wal_autocheckpoint = 0"
        )
        self._copier.execute(_READ).fetchall()  # opened later, a deleted log would be made anew
        self._move_pin()

    async def run(self, *, truncate: bool = False) -> bool:
        """False if the log was to be emptied, and another process is still reading it."""
        try:
            async with self._running:
                for _ in range(2):  # the second takes what was written during the first
                    async with self._write_lock:
                        self._move_pin()  # a checkpoint stops where the pin is
                    await self._copy()
                # The log starts over only once all of it is copied. What is left by now is small.
                async with self._write_lock:
                    self._move_pin()
                    await self._copy()
                    self._move_pin()
                    return not truncate or await asyncio.to_thread(self._truncate)
        except sqlite3.Error as error:
            raise StoreDown(f"a checkpoint failed: {error}") from error

    async def rewrite(self) -> None:
        """Moving a row can leave a copy in the unused part of a page, which no delete reaches."""
        try:
            async with self._running, self._write_lock:
                await asyncio.to_thread(self._copier.executescript, "VACUUM")
        except sqlite3.Error as error:
            raise StoreDown(f"rewriting the file failed: {error}") from error

    def _truncate(self) -> bool:
        return not self._copier.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        self._pin.close()
        self._copier.close()

    async def _copy(self) -> None:
        await asyncio.to_thread(self._copier.executescript, "PRAGMA wal_checkpoint(PASSIVE)")

    def _move_pin(self) -> None:
        self._pin.rollback()
        self._pin.execute("BEGIN")
        self._pin.execute(_READ).fetchall()
