"""This module rewrites the whole file after an erasure, at most once a day.

A deleted row is overwritten at once. But moving a row can leave a copy in the unused part of a
page, which only VACUUM removes. Writes wait for that, and reads go on.
"""

import asyncio
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import monotonic, time
from typing import Final

from server.store.base import PURGE_SECONDS
from server.store.errors import StoreDown
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database
from server.store.sqlite.file import uri
from server.store.sqlite.headroom import RESERVE_BYTES

# A request for a rewrite and the time of the last one are rows, so that they outlive the process.
REQUEST_REWRITE: Final = "REPLACE INTO probe VALUES (2, NULL)"
_FIND_REQUEST: Final = "SELECT 1 FROM probe WHERE id = 2"
_FIND_RECENT_REWRITE: Final = "SELECT 1 FROM probe WHERE id = 4 AND abs(filler - ?) < ?"
_RECORD_REWRITE: Final = (
    "BEGIN; DELETE FROM probe WHERE id = 2; REPLACE INTO probe VALUES (4, {}); COMMIT"
)
_AFTER_A_FAILURE_SECONDS: Final = 3600


class Purger:
    """This says when a rewrite is due, and carries it out."""

    def __init__(
        self, path: Path, db: Database, checkpointer: Checkpointer, paused: Callable[[], None]
    ) -> None:
        """Take `paused`, to call as writes are held up, and again just before they go on."""
        self._path, self._db, self._checkpointer, self._paused = path, db, checkpointer, paused
        self._not_before = 0.0
        self.is_running = False

    @property
    def is_requested(self) -> bool:
        """Say whether a rewrite has been asked for since the last one."""
        return bool(self._db.rows(_FIND_REQUEST))

    @property
    def is_due(self) -> bool:
        """Say whether a rewrite has been asked for, and the last one was at least a day ago.

        This goes by the system's clock, because that runs while a laptop is off or asleep.
        """
        rested = monotonic() >= self._not_before
        return (
            rested
            and self.is_requested
            and not self._db.rows(_FIND_RECENT_REWRITE, time(), PURGE_SECONDS)
        )

    async def rewrite(self) -> None:
        """Rewrite the file now, while writes wait. Raise `StoreDown` if that cannot be done."""
        try:
            # The new pages are built in a temporary file, and then pass through the log.
            if shutil.disk_usage(self._path).free < 2 * self._path.stat().st_size + RESERVE_BYTES:
                raise StoreDown("rewriting the file needs free disk space of twice its size")
            async with self._db.gate:
                await self._pause_and_rewrite()
        except (sqlite3.Error, OSError) as error:
            self._not_before = monotonic() + _AFTER_A_FAILURE_SECONDS
            raise StoreDown(f"rewriting the file failed: {error}") from error

    async def _pause_and_rewrite(self) -> None:
        self.is_running = True
        self._paused()
        try:
            async with self._checkpointer.running, self._db.write_lock:
                await asyncio.to_thread(_vacuum, self._path)
            await self._checkpointer.run(truncate=True)
        finally:
            self.is_running = False
            self._paused()


def _vacuum(path: Path) -> None:
    # A container may have no temporary folder, or a small one, so the store's own is used.
    folder = str(path.resolve().parent).replace("'", "''")
    with closing(sqlite3.connect(uri(path, "rw"), uri=True, isolation_level=None)) as db:
        db.executescript(f"PRAGMA wal_autocheckpoint = 0; PRAGMA temp_store_directory = '{folder}'")
        db.executescript(f"VACUUM; {_RECORD_REWRITE.format(int(time()))}")
