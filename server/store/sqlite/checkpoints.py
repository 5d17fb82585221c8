"""This module copies SQLite's write-ahead log into the file, which is called a checkpoint.

That has nothing to do with a checkpoint in a table's log. It is done here, and never by SQLite
itself, so that moves seldom wait for it and SQLite's WAL-reset bug is avoided.

Up to 3.51.2, if a write starts the log over while a checkpoint is starting on another connection,
commits are lost and the file is damaged (sqlite.org/wal.html). So a read transaction, the pin, is
open at all times. A pin that reads from the log keeps every process from starting it over. A pin
that reads only from the file keeps every process's checkpoint from copying anything. Either way one
half of the race cannot run, and the pin only moves between our checkpoints and commits.
"""

import asyncio
import os
import sqlite3
from io import FileIO
from pathlib import Path
from typing import Final

from server.store.errors import StoreDown
from server.store.sqlite.file import uri

_READ: Final = "SELECT 1 FROM sqlite_master LIMIT 1"
_PASSES: Final = 6
_FEW_PAGES: Final = 250
_BETWEEN_SYNCS_SECONDS: Final = 0.005


class Checkpointer:
    """This runs one file's checkpoints, one at a time, and holds the pin."""

    def __init__(self, path: Path, write_lock: asyncio.Lock) -> None:
        self._write_lock, self.running = write_lock, asyncio.Lock()
        self._pin = sqlite3.connect(uri(path, "ro"), uri=True, isolation_level=None, timeout=0)
        self._copier = sqlite3.connect(
            uri(path, "rw"), uri=True, check_same_thread=False, timeout=0
        )
        self._copier.executescript(
            "PRAGMA checkpoint_fullfsync = ON; PRAGMA wal_autocheckpoint = 0"
        )
        self._copier.execute(_READ).fetchall()  # opened later, a deleted log would be made anew
        self._move_pin()
        self._file = FileIO(path, "r+")  # in text mode, Windows would cut a last byte of 0x1A
        self.pages_logged = 0  # how much of the log was in use at the last checkpoint

    async def run(self, *, truncate: bool = False) -> bool:
        """Copy the whole log into the file and, with `truncate`, cut the log to nothing.

        It gives False if another process is still reading the log, which then cannot start over.
        """
        try:
            async with self.running:
                if not await self._catch_up():
                    return False
                # The log starts over only once all of it is copied. What is left by now is small.
                async with self._write_lock:
                    self._move_pin()
                    self.pages_logged, copied = await self._copy()
                    self._move_pin()
                    if truncate:
                        return await asyncio.to_thread(self._truncate)
                    return copied == self.pages_logged
        except (sqlite3.Error, OSError) as error:
            raise StoreDown(f"a checkpoint failed: {error}") from error

    async def _catch_up(self) -> bool:
        """Copy most of the log while moves go on, and say if the last pass left little behind.

        Each pass takes what was written during the one before.
        """
        before = 0
        for _ in range(_PASSES):
            async with self._write_lock:
                self._move_pin()  # a checkpoint stops where the pin is
            logged, copied = await self._copy_and_sync()
            if logged - before <= _FEW_PAGES:
                break
            before = logged
        return copied >= 0 and logged - copied <= _FEW_PAGES

    async def _copy_and_sync(self) -> tuple[int, int]:
        """Copy as `_copy` does, and sync the file every few milliseconds meanwhile.

        SQLite would sync it all in the last pass, and one large sync stalls every commit.
        """
        copy = asyncio.create_task(self._copy())
        try:
            while not copy.done():
                await asyncio.wait([copy], timeout=_BETWEEN_SYNCS_SECONDS)
                await asyncio.to_thread(os.fsync, self._file)
        finally:
            await asyncio.wait([copy])
        await asyncio.to_thread(os.fsync, self._file)
        return copy.result()

    def _truncate(self) -> bool:
        return not self._copier.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        """Close the checkpointer, which must come after every other connection to the file.

        Closing a descriptor drops all of this process's locks on that file.
        """
        self._pin.close()
        self._copier.close()
        self._file.close()

    async def _copy(self) -> tuple[int, int]:
        """Run one pass.

        Give how many pages the log has, and how many of those are now in the file.
        """
        ((_, logged, copied),) = await asyncio.to_thread(
            lambda: self._copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        )
        return logged, copied

    def _move_pin(self) -> None:
        """Begin the pin's read transaction again, at the latest commit."""
        self._pin.rollback()
        self._pin.execute("BEGIN")
        self._pin.execute(_READ).fetchall()
