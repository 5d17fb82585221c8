"""The default store: one file, for one process."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Final, TypeVar

from server.store.base import Topic, Write
from server.store.errors import CannotOpen, StoreDown
from server.store.sqlite import SqliteStore, damage, file, rewriting
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database
from server.store.sqlite.space import CUT_BYTES, Space

T = TypeVar("T")

CHECKPOINT_SECONDS: Final = 5
REWRITTEN_AT_ONCE_BYTES: Final = 2_000_000
IDLE_SECONDS_A_MB: Final = 0.25  # a larger file waits for a lull that its rewrite is likely to fit
_WHILE_SHRINKING_SECONDS: Final = 0.05
_MOVE_BYTES: Final = 8192
_ROUND_BYTES: Final = 131_072  # about what the entry that ends a round adds to the write-ahead log

logger = logging.getLogger("four_colors")


class FileStore(SqliteStore):
    def __init__(self, path: Path) -> None:
        self._path = path
        file.prepare(path)
        self._lock = file.claim(path)  # first, or a restore could swap the file that is open
        try:
            super().__init__(Database(file.connect(path), failed=self._look_for_damage))
        except CannotOpen:
            self._lock.close()
            raise
        self._checkpointer = Checkpointer(path, self._db.write_lock)
        self._space = Space(path, self._db, self._checkpointer)
        self._identity = file.identity(path)
        self._gone = False
        self._log_is_stale = True  # it may hold pages from before a rewrite
        self._tidying_failure = ""
        self._last_append = monotonic()
        self._checkpoint_failure: StoreDown | None = None
        self._rewriting, self._closing = asyncio.Lock(), asyncio.Event()
        with suppress(OSError):
            rewriting.draft_of(path).unlink()  # left by a kill
        self._upkeep = asyncio.create_task(self._keep_up())
        self._check = asyncio.create_task(self._check_whole())

    async def append(self, write: Write) -> bool:
        self._last_append = monotonic()
        try:
            if self._gone:
                self._check_file()
            return await super().append(write)
        except StoreDown as error:
            self.health.failed(error)
            raise

    async def post(self, topic: Topic, body: bytes) -> None:
        if topic == "samples":  # they never pause, and must not keep ending a rewrite
            async with self._rewriting:
                pass
        await super().post(topic, body)

    async def probe(self) -> None:
        self._check_file()
        if self._checkpoint_failure:
            raise StoreDown(self._checkpoint_failure)
        if self._rewriting.locked() and not self.health.cause:
            return  # a probe would end the rewrite, as a move would
        size = _ROUND_BYTES if self.health.cause else _MOVE_BYTES
        await self._db.change("REPLACE INTO probe VALUES (1, randomblob(?))", size)

    async def purge(self) -> bool:
        """Deleted rows are overwritten in the file, but the write-ahead log holds older pages."""
        self._check_file()
        await self._db.change(rewriting.WISH)
        if self._space.file_bytes <= REWRITTEN_AT_ONCE_BYTES:
            await self._rewrite(partial(self._alone, partial(rewriting.at_once, self._path)))
        return await self._empty_log()

    async def close(self) -> None:
        self._closing.set()
        self._check.cancel()
        await asyncio.wait([self._upkeep, self._check])
        async with self._db.write_lock:
            self._db.close()
            self._checkpointer.close()
        self._lock.close()

    async def _keep_up(self) -> None:
        shrinking = False
        while True:
            with suppress(TimeoutError):
                pause = _WHILE_SHRINKING_SECONDS if shrinking else CHECKPOINT_SECONDS
                await asyncio.wait_for(self._closing.wait(), pause)
                return
            shrinking = False
            if self._db.refusal:
                return
            try:
                is_copied = await self._checkpoint()
                self._checkpoint_failure = None
                if is_copied:  # otherwise tidying would only lengthen the log
                    shrinking = await self._tidy()
            except StoreDown as error:
                self._look_for_damage(error)
                self._checkpoint_failure = error
                self.health.failed(error)
            except Exception:
                logger.exception("a checkpoint failed")

    async def _checkpoint(self) -> bool:
        self._check_file()
        try:
            return await self._checkpointer.run()
        finally:
            self._check_file()  # if it went meanwhile, that is the cause to name

    async def _tidy(self) -> bool:
        """Say if there is more to do. It can fail where moves do not, for want of room."""
        try:
            if await self._space.shrink_log() | await self._space.shrink_file():
                return True
            await self._rewrite_in_a_lull()
            if self._log_is_stale:
                self._log_is_stale = not await self._empty_log()
        except StoreDown as error:
            if not self.health.cause and str(error) != self._tidying_failure:
                self._tidying_failure = str(error)
                logger.warning("tidying the store failed", extra={"cause": str(error)})
        return False

    async def _rewrite_in_a_lull(self) -> None:
        lull = IDLE_SECONDS_A_MB * self._space.file_bytes / 1e6
        if monotonic() - self._last_append < lull or not self._db.rows(rewriting.WISHED):
            return

        def needed() -> bool:
            return self._db.is_wanted or self._closing.is_set()

        try:
            if await self._rewrite(
                partial(rewriting.unless_needed, self._path, needed, self._alone)
            ):
                self._log_is_stale = True
        finally:
            self._last_append = monotonic()  # another try waits for another lull

    async def _rewrite(self, how: Callable[[], Awaitable[T]]) -> T:
        try:
            async with self._rewriting:
                return await how()
        except (sqlite3.Error, OSError) as error:
            self._look_for_damage(error)
            raise StoreDown(f"rewriting the file failed: {error}") from error

    async def _alone(self, work: Callable[[], None]) -> None:
        async with self._checkpointer.running, self._db.write_lock:
            await asyncio.to_thread(work)

    async def _empty_log(self) -> bool:
        while not self._closing.is_set() and await self._space.shrink_log(wholly=True):
            pass
        is_short = self._space.log_bytes <= 4 * CUT_BYTES
        return is_short and await self._checkpointer.run(truncate=True)

    async def _check_whole(self) -> None:
        try:
            if file.is_large(self._path) and (found := await damage.search(self._path)):
                self._damaged(found)
        except OSError as error:
            logger.warning("the store could not be checked", extra={"cause": str(error)})

    def _look_for_damage(self, error: Exception) -> None:
        if found := damage.shown_by(error):
            self._damaged(found)

    def _damaged(self, how: str) -> None:
        """Writing on could overwrite what is still whole, and a restore would undo it anyway."""
        self._db.refusal = self._db.refusal or (
            f"the store {self._path} is damaged ({how}), so nothing more is saved. Stop the "
            f"server, keep a copy of the file, and restore a back-up: "
            f"four-colors restore COPY --store {self._path} --replace"
        )
        self.health.damaged(self._db.refusal)

    def _check_file(self) -> None:
        """SQLite goes on writing to a deleted file, and all of that would be lost at a restart."""
        self._gone = file.identity(self._path) != self._identity
        if self._gone:
            raise StoreDown(f"{self._path} was deleted or replaced: put it back, or restart")
