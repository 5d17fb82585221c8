"""The default store: one file, for one process."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Final

from server.store.base import Topic, Write
from server.store.errors import CannotOpen, StoreDown
from server.store.sqlite import SqliteStore, damage, file
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database
from server.store.sqlite.tidying import Tidier

CHECKPOINT_SECONDS: Final = 5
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
        self._closing = asyncio.Event()
        self._tidier = Tidier(
            path, self._db, self._checkpointer, self._closing, self._look_for_damage
        )
        self._identity = file.identity(path)
        self._gone = False
        self._tidying_failure = ""
        self._checkpoint_failure: StoreDown | None = None
        self._upkeep = asyncio.create_task(self._keep_up())
        self._check = asyncio.create_task(self._check_whole())

    async def append(self, write: Write) -> bool:
        self._tidier.quiet_since = monotonic()
        try:
            if self._gone:
                self._check_file()
            return await super().append(write)
        except StoreDown as error:
            self.health.failed(error)
            raise

    async def post(self, topic: Topic, body: bytes) -> None:
        if topic == "samples":  # they never pause, and must not keep ending a rewrite
            async with self._tidier.rewriting:
                pass
        await super().post(topic, body)

    async def probe(self) -> None:
        self._check_file()
        if self._checkpoint_failure:
            raise StoreDown(self._checkpoint_failure)
        if self._tidier.rewriting.locked() and not self.health.cause:
            return  # a probe would end the rewrite, as a move would
        size = _ROUND_BYTES if self.health.cause else _MOVE_BYTES
        await self._db.change("REPLACE INTO probe VALUES (1, randomblob(?))", size)

    async def purge(self) -> bool:
        self._check_file()
        return await self._tidier.purge()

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
            return await self._tidier.step()
        except StoreDown as error:
            if not self.health.cause and str(error) != self._tidying_failure:
                self._tidying_failure = str(error)
                logger.warning("tidying the store failed", extra={"cause": str(error)})
        return False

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
