"""The default store: one file, for one process."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Final

from server.store.base import Write
from server.store.errors import CannotOpen, StoreDown
from server.store.sqlite import SqliteStore, file
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database

CHECKPOINT_SECONDS: Final = 5
REWRITTEN_AT_ONCE_BYTES: Final = 16_000_000
IDLE_SECONDS: Final = 600  # a larger file waits for this, because a rewrite holds up every move
_MOVE_BYTES: Final = 8192
_ROUND_BYTES: Final = 131_072  # about what the entry that ends a round adds to the write-ahead log

logger = logging.getLogger("four_colors")


class FileStore(SqliteStore):
    def __init__(self, path: Path) -> None:
        super().__init__(Database(file.connect(path)))
        try:
            self._lock = file.claim(path)
        except CannotOpen:
            self._db.close()
            raise
        self._checkpointer = Checkpointer(path, self._db.write_lock)
        self._path, self._identity = path, file.identity(path)
        self._gone = self._rewrite_wanted = False
        self._last_append = monotonic()
        self._checkpoint_failure: StoreDown | None = None
        self._closing = asyncio.Event()
        self._upkeep = asyncio.create_task(self._keep_checkpointing())

    async def append(self, write: Write) -> bool:
        self._last_append = monotonic()
        try:
            if self._gone:
                self._check_file()
            return await self._db.write(lambda: self._append(write))
        except StoreDown as error:
            self.health.failed(error)
            raise

    async def probe(self) -> None:
        self._check_file()
        if self._checkpoint_failure:
            raise StoreDown(self._checkpoint_failure)
        size = _ROUND_BYTES if self.health.cause else _MOVE_BYTES
        await self._db.change("REPLACE INTO probe VALUES (1, randomblob(?))", size)

    async def purge(self) -> bool:
        """Deleted rows are overwritten in the file, but the write-ahead log holds older pages."""
        self._check_file()
        self._rewrite_wanted = True
        (pages,), (size,) = (self._db.rows(f"PRAGMA page_{n}")[0] for n in ("count", "size"))
        if pages * size <= REWRITTEN_AT_ONCE_BYTES or self._is_idle():
            self._rewrite_wanted = False
            await self._checkpointer.rewrite()
        return await self._checkpointer.run(truncate=True)

    def _is_idle(self) -> bool:
        return monotonic() - self._last_append >= IDLE_SECONDS

    async def close(self) -> None:
        self._closing.set()
        await asyncio.wait([self._upkeep])
        async with self._db.write_lock:
            self._checkpointer.close()
            self._db.close()
        self._lock.close()

    async def _keep_checkpointing(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), CHECKPOINT_SECONDS)
                return
            try:
                await self._checkpoint()
                if self._rewrite_wanted and self._is_idle():
                    await self.purge()
                self._checkpoint_failure = None
            except StoreDown as error:
                self._checkpoint_failure = error
                self.health.failed(error)
            except Exception:
                logger.exception("a checkpoint failed")

    async def _checkpoint(self) -> None:
        self._check_file()
        try:
            await self._checkpointer.run()
        finally:
            self._check_file()  # if it went meanwhile, that is the cause to name

    def _check_file(self) -> None:
        """SQLite goes on writing to a deleted file, and all of that would be lost at a restart."""
        self._gone = file.identity(self._path) != self._identity
        if self._gone:
            raise StoreDown(f"{self._path} was deleted or replaced: put it back, or restart")
