"""The default store: one file, for one process.

It runs on the event loop. A commit to the write-ahead log waits for no disk, and costs less than
handing the work to a thread would. Only checkpoints, which do wait for the disk, get a thread.
"""

import asyncio
import logging
import sqlite3
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Final

from server.store.base import CannotOpen, Store, StoreDown, Write
from server.store.sqlite import file as sqlite_file
from server.store.sqlite.database import Database
from server.store.sqlite.records import SqliteRecords

CHECKPOINT_SECONDS: Final = 5
_QUIET_SECONDS: Final = 0.0005

# An entry that does not follow the log gets a null id, and so is ignored. INSERT … SELECT would say
# it more plainly, but builds a temporary table each time.
_APPEND: Final = """
INSERT OR IGNORE INTO log VALUES (?1, ?2, CASE
    WHEN ?2 = 1 THEN (SELECT ?3 WHERE NOT EXISTS (SELECT 1 FROM tables WHERE code = ?1))
    ELSE (SELECT ?3 FROM log WHERE code = ?1 AND seq = ?2 - 1 AND id = ?6)
END, ?4, ?5)
"""
_UNUSED: Final = """
SELECT code FROM tables WHERE checkpoint_at < ?1
AND (SELECT at FROM log WHERE log.code = tables.code ORDER BY seq DESC LIMIT 1) < ?1 LIMIT 100
"""

logger = logging.getLogger("four_colors")


class SqliteStore(Store):
    records: SqliteRecords

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._db = Database(sqlite_file.connect(path))
        self.records = SqliteRecords(self._db)
        try:
            self._lock = sqlite_file.claim(path)
        except CannotOpen:
            self._db.close()
            raise
        self._path = path
        self._committed_at = 0.0
        self._checkpoints: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()
        self._waiting: list[tuple[Write, asyncio.Future[bool]]] = []

    async def append(self, write: Write) -> bool:
        self._checkpoints = self._checkpoints or asyncio.create_task(self._checkpoint_soon())
        if not self._waiting and perf_counter() - self._committed_at > _QUIET_SECONDS:
            return self._store([write])[0]  # nothing is likely to join it, so why wait?
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._commit)
        stored: asyncio.Future[bool] = loop.create_future()
        self._waiting.append((write, stored))
        return await stored

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        query = "SELECT entry FROM log WHERE code = ? AND seq >= ? ORDER BY seq"
        return [entry for (entry,) in self._db.rows(query, code, start)]

    async def expire(self, before: int) -> None:
        while unused := self._db.rows(_UNUSED, before):
            with self._db.transaction():
                for (code,) in unused:
                    self._delete(code)
            await asyncio.sleep(0)  # tables in play go on between batches

    async def count_tables(self) -> int:
        return int(self._db.rows("SELECT count(*) FROM tables")[0][0])

    async def close(self) -> None:
        self._closing.set()
        if self._checkpoints:
            await self._checkpoints
        self._db.close()
        self._lock.close()

    def _commit(self) -> None:
        """Group commit: all the writes of one turn of the loop share a transaction."""
        batch, self._waiting = self._waiting, []
        try:
            accepted = self._store([write for write, _ in batch])
        except StoreDown as error:
            for _, stored in batch:
                if not stored.done():
                    stored.set_exception(StoreDown(error))
        else:
            for (_, stored), outcome in zip(batch, accepted, strict=True):
                if not stored.done():
                    stored.set_result(outcome)

    def _store(self, writes: list[Write]) -> list[bool]:
        try:
            with self._db.transaction():
                return [self._write(write) for write in writes]
        except StoreDown as error:
            logger.warning("store down", extra={"cause": str(error)})
            raise
        finally:
            self._committed_at = perf_counter()

    async def _checkpoint_soon(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), CHECKPOINT_SECONDS)
        with suppress(sqlite3.Error, StoreDown):  # commits report a failing disk, and it is retried
            await asyncio.to_thread(sqlite_file.checkpoint, self._path)
            # The log starts over only once a checkpoint has caught up. What is left is small.
            self._db.rows("PRAGMA wal_checkpoint(PASSIVE)")
        self._checkpoints = None

    def _write(self, write: Write) -> bool:
        execute, code = self._db.execute, write.code
        row = (code, write.seq, write.id, write.at, write.entry, write.after)
        if not execute(_APPEND, row).rowcount:
            return False
        if write.outcome:
            self.records.keep(write.outcome, write.at)
        if write.last:
            self._delete(code)
        elif write.checkpoint:
            execute("DELETE FROM log WHERE code = ? AND seq < ?", (code, write.seq))
            execute("REPLACE INTO tables VALUES (?, ?)", (code, write.at))
        return True

    def _delete(self, code: str) -> None:
        self._db.execute("DELETE FROM log WHERE code = ?", (code,))
        self._db.execute("DELETE FROM tables WHERE code = ?", (code,))
