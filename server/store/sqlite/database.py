"""This module commits SQLite's writes in groups. Each is on the disk before anyone sees it.

Writes that arrive during one sync share the next transaction, so a slow disk makes the groups
larger and holds up nothing else. On a fast disk, `gathering.py` makes the groups.

Only the COMMIT gets a thread: statements in one would fight the event loop for the GIL.
"""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic
from typing import Any, Final, Generic, Protocol, TypeVar

from server.store.errors import OutcomeUnknown, StoreDown
from server.store.sqlite.file import uri
from server.store.sqlite.gathering import Gathering

T = TypeVar("T")

_RETRY_SECONDS: Final = 0.005
_SETTINGS: Final = """
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;  -- on macOS a plain sync stops at the drive's cache
PRAGMA secure_delete = ON;
PRAGMA cache_spill = OFF;  -- so that only the COMMIT writes to the disk
PRAGMA temp_store = MEMORY;  -- likewise, for savepoints
PRAGMA busy_timeout = 0;  -- SQLite would wait without yielding
"""
# After these, the frame that marks the commit is not whole, so no restart can bring it back.
_NOT_WRITTEN: Final = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)


class Guard(Protocol):
    """A guard keeps a database from filling its disk. Either method may raise `StoreDown`."""

    async def before_begin(self) -> None: ...
    def before_commit(self) -> None: ...


class _Job(Generic[T]):
    """This is one caller's write, from when it is queued until its group has been committed."""

    __slots__ = ("error", "one_statement", "over", "result", "work")
    result: T

    def __init__(self, work: Callable[[], T], one_statement: bool) -> None:
        self.work, self.one_statement = work, one_statement
        self.error: Exception | None = None
        self.over: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def answer(self) -> None:
        if self.over.cancelled():
            return
        if self.error:
            self.over.set_exception(self.error)
        else:
            self.over.set_result(self.result)


class Database:
    """This is a SQLite database for the event loop.

    Reads answer at once, and writes are awaited.
    """

    def __init__(
        self,
        connection: sqlite3.Connection,
        patience: float = 0.5,
        failed: Callable[[StoreDown], None] = lambda _: None,
    ) -> None:
        """Take over a connection. One to a file must have `check_same_thread=False`.

        `patience` is how many seconds a write waits for another process's lock. `failed` is told of
        each failure of the store.

        A connection to a file must have been made with `check_same_thread=False`.
        """
        connection.executescript(_SETTINGS)
        self.execute = connection.execute  # only within `write`
        self.write_lock = asyncio.Lock()
        self.gate = asyncio.Lock()  # holding it keeps writes waiting, but not checkpoints
        self.guard: Guard | None = None
        self.refusal: str | None = None  # while this is set, it is why every write fails
        self._writer = self._reader = connection
        self._patience, self._failed = patience, failed
        self._working = False
        self._waiting: list[_Job[Any]] = []
        self._gathering = Gathering()
        self._committer: asyncio.Task[None] | None = None
        self._thread: ThreadPoolExecutor | None = None
        if path := connection.execute("PRAGMA database_list").fetchone()[2]:
            self._thread = ThreadPoolExecutor(1, "commit")
            self._reader = sqlite3.connect(uri(Path(path), "ro"), uri=True, timeout=0)
            self.rows("PRAGMA user_version")  # opened later, a deleted log would be made anew

    def rows(self, query: str, *values: object) -> list[Any]:
        """Query what has been committed or, within `write`, what that transaction sees."""
        connection = self._writer if self._working else self._reader
        try:
            return connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._as_the_stores(error) from error

    def pragma(self, name: str) -> int:
        return int(self.rows(f"PRAGMA {name}")[0][0])

    def write(
        self, work: Callable[[], T], *, one_statement: bool = False, log: str | None = None
    ) -> Awaitable[T]:
        """Run `work` once, wholly or not at all, and give its result when that is committed.

        Cancelling the caller does not withdraw it. Say so if the work is `one_statement`: SQLite
        itself undoes a single statement that fails, which spares a savepoint. Name the `log`
        that it appends to, if any: on a busy server it then waits a moment for others to join it.
        """
        if self.refusal:
            raise StoreDown(self.refusal)
        job = _Job(work, one_statement)
        if self._thread:
            self._waiting.append(job)
            self._gathering.add(log, len(self._waiting))
            self._committer = self._committer or asyncio.create_task(self._commit_all())
        else:
            self._run(job)  # in memory there is nothing to wait for
            job.answer()
        return job.over

    def change(self, query: str, *values: object) -> Awaitable[int]:
        """Write with one statement, and give the number of rows that it changed."""
        return self.write(lambda: self.execute(query, values).rowcount, one_statement=True)

    def close(self) -> None:
        """Close the database. A commit that is under way ends first, and later writes fail."""
        if self._thread:
            self._thread.shutdown()
        self._reader.close()
        self._writer.close()

    async def _commit_all(self) -> None:
        """Commit group after group, and answer their callers, until no write is waiting."""
        while self._waiting:
            group = self._waiting  # more can join it until its turn comes
            await self._gathering.wait()
            try:
                async with self.gate:
                    if self.guard:
                        await self.guard.before_begin()
                    async with self.write_lock:
                        self._waiting = []
                        await self._commit(group)
            except Exception as error:
                if self._waiting is group:
                    self._waiting = []
                for job in group:
                    job.error = self._as_the_stores(error)
            # Even an error waits until now: it may tell of an earlier write in the group.
            for job in group:
                job.answer()
            await asyncio.sleep(0)  # their callers go on before the next group is begun
        self._committer = None

    async def _commit(self, group: list[_Job[Any]]) -> None:
        await self._begin()
        try:
            for job in group:
                self._run(job)
            if self.guard:
                self.guard.before_commit()
            await asyncio.get_running_loop().run_in_executor(self._thread, self._sync)
        except Exception:
            self._writer.rollback()
            raise

    async def _begin(self) -> None:
        """Take SQLite's write lock. Other tasks go on while another process holds it."""
        give_up_at = monotonic() + self._patience
        while True:
            try:
                self.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.Error as error:
                if _code(error) & 0xFF != sqlite3.SQLITE_BUSY or monotonic() > give_up_at:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    def _run(self, job: _Job[Any]) -> None:
        """Do one job's work, and keep its result or its error for later.

        A failure is this job's alone, unless SQLite has given up the whole transaction.
        """
        savepoint = not (job.one_statement and self._writer.in_transaction)
        if savepoint:
            self.execute("SAVEPOINT job")
        self._working = True
        try:
            job.result = job.work()
        except Exception as error:
            if not self._writer.in_transaction:
                raise
            job.error = self._as_the_stores(error)
            if savepoint:
                self.execute("ROLLBACK TO job")
        finally:
            self._working = False
        if savepoint:
            self.execute("RELEASE job")

    def _as_the_stores(self, error: Exception) -> Exception:
        """Turn an error of SQLite's into `StoreDown`, and report it. Others stay as they are."""
        failure = StoreDown(error) if isinstance(error, sqlite3.Error) else error
        if isinstance(failure, StoreDown):
            self._failed(failure)
        return failure

    def _sync(self) -> None:
        """Commit, in the thread. A failure's type tells whether the write may have been saved."""
        try:
            self.execute("COMMIT")
        except sqlite3.Error as error:
            raise (StoreDown if _code(error) in _NOT_WRITTEN else OutcomeUnknown)(error) from error


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0)
