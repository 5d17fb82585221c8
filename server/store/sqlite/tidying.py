"""When the file and its log are shrunk, and when they are rewritten to drop what was erased."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Final, TypeVar

from server.store.errors import StoreDown
from server.store.sqlite import rewriting
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database
from server.store.sqlite.space import CUT_BYTES, Space

T = TypeVar("T")

REWRITTEN_AT_ONCE_BYTES: Final = 2_000_000
IDLE_SECONDS_A_MB: Final = 0.25  # a larger file waits for a lull that its rewrite is likely to fit


class Tidier:
    def __init__(
        self,
        path: Path,
        db: Database,
        checkpointer: Checkpointer,
        closing: asyncio.Event,
        failed: Callable[[Exception], None],
    ) -> None:
        self._path, self._db, self._checkpointer = path, db, checkpointer
        self._closing, self._failed = closing, failed
        self.space = Space(path, db, checkpointer)
        self.rewriting = asyncio.Lock()
        self.quiet_since = monotonic()
        self._log_is_stale = True  # it may hold pages from before a rewrite
        with suppress(OSError):
            rewriting.draft_of(path).unlink()  # left by a kill

    async def step(self) -> bool:
        """Say if there is more to do."""
        if await self.space.shrink_log() | await self.space.shrink_file():
            return True
        await self._rewrite_in_a_lull()
        if self._log_is_stale:
            self._log_is_stale = not await self._empty_log()
        return False

    async def purge(self) -> bool:
        """Deleted rows are overwritten in the file, but the write-ahead log holds older pages."""
        await self._db.change(rewriting.WISH)
        if self.space.file_bytes <= REWRITTEN_AT_ONCE_BYTES:
            await self._rewrite(partial(self._alone, partial(rewriting.at_once, self._path)))
        return await self._empty_log()

    async def _rewrite_in_a_lull(self) -> None:
        lull = IDLE_SECONDS_A_MB * self.space.file_bytes / 1e6
        if monotonic() - self.quiet_since < lull or not self._db.rows(rewriting.WISHED):
            return

        def needed() -> bool:
            return self._db.is_wanted or self._closing.is_set()

        try:
            if await self._rewrite(
                partial(rewriting.unless_needed, self._path, needed, self._alone)
            ):
                self._log_is_stale = True
        finally:
            self.quiet_since = monotonic()  # another try waits for another lull

    async def _rewrite(self, how: Callable[[], Awaitable[T]]) -> T:
        try:
            async with self.rewriting:
                return await how()
        except (sqlite3.Error, OSError) as error:
            self._failed(error)
            raise StoreDown(f"rewriting the file failed: {error}") from error

    async def _alone(self, work: Callable[[], None]) -> None:
        async with self._checkpointer.running, self._db.write_lock:
            await asyncio.to_thread(work)

    async def _empty_log(self) -> bool:
        while not self._closing.is_set() and await self.space.shrink_log(wholly=True):
            pass
        is_short = self.space.log_bytes <= 4 * CUT_BYTES
        return is_short and await self._checkpointer.run(truncate=True)
