"""The default store: one file, for one process.

It runs on the event loop. A commit to the write-ahead log waits for no disk, and costs less than
handing the work to a thread would. Only checkpoints, which do wait for the disk, get a thread.
"""

import asyncio
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Final, TypeAlias

from server.store.base import LETTERS_AT_ONCE, Store, Write
from server.store.errors import CannotOpen, StoreDown
from server.store.sqlite import file
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database
from server.store.sqlite.records import SqliteRecords

CHECKPOINT_SECONDS: Final = 5
_QUIET_SECONDS: Final = 0.001
_MOVE_BYTES: Final = 8192
_ROUND_BYTES: Final = 131_072  # about what the entry that ends a round adds to the write-ahead log

# An entry that does not follow the log gets a null id, and so is ignored. INSERT … SELECT would say
# it more plainly, but builds a temporary table each time.
_APPEND: Final = """
INSERT OR IGNORE INTO log VALUES (?1, ?2, CASE
    WHEN ?2 = 1 THEN (SELECT ?3 WHERE NOT EXISTS (SELECT 1 FROM log WHERE code = ?1))
    ELSE (SELECT ?3 FROM log WHERE code = ?1 AND seq = ?2 - 1 AND id = ?6)
END, ?4, ?5)
"""
_UNUSED: Final = """
SELECT code FROM {shelf}s AS shelf WHERE code > ?2 AND checkpoint_at < ?1
AND (SELECT at FROM log WHERE log.code = shelf.code ORDER BY seq DESC LIMIT 1) < ?1
ORDER BY code LIMIT 10
"""

_Batch: TypeAlias = list[tuple[Write, asyncio.Future[bool]]]


class SqliteStore(Store):
    records: SqliteRecords

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._db = Database(file.connect(path))
        self.records = SqliteRecords(self._db)
        try:
            self._lock = file.claim(path)
        except CannotOpen:
            self._db.close()
            raise
        self._checkpointer = Checkpointer(path, self._db.write_lock)
        self._path, self._identity = path, file.identity(path)
        self._gone = False
        self._checkpoint_failure: StoreDown | None = None
        self._committed_at = 0.0
        self._waiting: _Batch = []
        self._committer: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()
        self._upkeep = asyncio.create_task(self._keep_checkpointing())

    async def append(self, write: Write) -> bool:
        if not self._committer and perf_counter() - self._committed_at > _QUIET_SECONDS:
            return (await self._store([write]))[0]  # nothing is likely to join it, so why wait?
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, stored))
        self._committer = self._committer or asyncio.create_task(self._commit_all())
        return await stored

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        query = "SELECT entry FROM log WHERE code = ? AND seq >= ? ORDER BY seq"
        return [entry for (entry,) in self._db.rows(query, code, start)]

    async def mail(self, code: str) -> list[tuple[int, bytes]]:
        query = "SELECT number, body FROM mail WHERE code = ? ORDER BY number LIMIT ?"
        return self._db.rows(query, code, LETTERS_AT_ONCE)

    async def discard_mail(self, code: str, up_to: int) -> None:
        await self._db.change("DELETE FROM mail WHERE code = ? AND number <= ?", code, up_to)

    async def expire(self, before: int, shelf: str = "table") -> None:
        def delete_some() -> str:
            unused = [code for (code,) in self._db.rows(_UNUSED.format(shelf=shelf), before, after)]
            for code in unused:
                self._delete(code, shelf)
            return max(unused, default="")

        after = ""
        while after := await self._db.write(delete_some):  # noqa: ASYNC110
            await asyncio.sleep(0)  # tables in play go on between batches

    async def count(self, shelf: str = "table") -> int:
        return int(self._db.rows(f"SELECT count(*) FROM {shelf}s")[0][0])

    async def probe(self) -> None:
        self._check_file()
        if self._checkpoint_failure:
            raise StoreDown(self._checkpoint_failure)
        size = _ROUND_BYTES if self.health.cause else _MOVE_BYTES
        await self._db.change("REPLACE INTO probe VALUES (1, randomblob(?))", size)

    async def close(self) -> None:
        self._closing.set()
        await asyncio.wait(filter(None, (self._upkeep, self._committer)))
        self._checkpointer.close()
        self._db.close()
        self._lock.close()

    async def _commit_all(self) -> None:
        """Group commit: all the writes of one turn of the loop share a transaction."""
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)
        self._committer = None

    async def _commit(self, batch: _Batch) -> None:
        try:
            outcomes = await self._store([write for write, _ in batch])
        except Exception as error:
            for write, stored in batch:
                if len(batch) > 1 and not isinstance(error, StoreDown):
                    await self._commit([(write, stored)])  # a bug fails only its own table
                elif not stored.done():
                    stored.set_exception(error)
        else:
            for (_, stored), outcome in zip(batch, outcomes, strict=True):
                if not stored.done():
                    stored.set_result(outcome)

    async def _store(self, writes: list[Write]) -> list[bool]:
        try:
            if self._gone:
                self._check_file()
            return await self._db.write(lambda: [self._write(write) for write in writes])
        except StoreDown as error:
            self.health.failed(error)
            raise
        finally:
            self._committed_at = perf_counter()

    async def _keep_checkpointing(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), CHECKPOINT_SECONDS)
                return
            try:
                await self._checkpoint()
                self._checkpoint_failure = None
            except StoreDown as error:
                self._checkpoint_failure = error
                self.health.failed(error)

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

    def _write(self, write: Write) -> bool:
        execute, code = self._db.execute, write.code
        row = (code, write.seq, write.id, write.at, write.entry, write.after)
        if not execute(_APPEND, row).rowcount:
            return False
        if write.record:
            self.records.keep(write.record, write.at)
        if write.letter:
            query = "INSERT INTO mail SELECT NULL, code, ? FROM clubs WHERE code = ?"
            execute(query, (write.letter.body, write.letter.to))
        if write.last:
            self._delete(code, write.shelf)
        elif write.checkpoint:
            execute("DELETE FROM log WHERE code = ? AND seq < ?", (code, write.seq))
            execute(f"REPLACE INTO {write.shelf}s VALUES (?, ?)", (code, write.at))
        return True

    def _delete(self, code: str, shelf: str) -> None:
        for table in ("log", "mail", f"{shelf}s"):
            self._db.execute(f"DELETE FROM {table} WHERE code = ?", (code,))
