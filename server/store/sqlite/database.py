"""A SQLite connection that never holds up the event loop, and whose failures are the store's."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from time import monotonic
from typing import Any, Final, TypeVar

from server.store.errors import StoreDown

T = TypeVar("T")

STEP_ROWS: Final = 2000  # read between two turns of the event loop
_RETRY_SECONDS: Final = 0.005


class Database:
    def __init__(self, connection: sqlite3.Connection, patience: float = 0.5) -> None:
        """`patience` is how long a write waits for another process's lock."""
        connection.execute("PRAGMA busy_timeout = 0")  # SQLite would wait without yielding
        self.execute = connection.execute  # for use within `write`
        self.close = connection.close
        self.write_lock = asyncio.Lock()
        self._connection = connection
        self._patience = patience

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StoreDown(error) from error

    async def write(self, work: Callable[[], T]) -> T:
        """Run `work` as one transaction."""
        give_up_at = monotonic() + self._patience
        async with self.write_lock:
            while True:
                try:
                    with self._connection:
                        self.execute("BEGIN IMMEDIATE")
                        return work()
                except sqlite3.Error as error:
                    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                    if code != sqlite3.SQLITE_BUSY or monotonic() > give_up_at:
                        raise StoreDown(error) from error
                await asyncio.sleep(_RETRY_SECONDS)

    async def change(self, query: str, *values: object) -> int:
        """One statement, and how many rows it changed."""
        return await self.write(lambda: self.execute(query, values).rowcount)

    async def steps(
        self, source: str, key: str, after: tuple[object, ...]
    ) -> AsyncIterator[tuple[tuple[object, ...], int]]:
        """Walk the rows of `source` (a table and a WHERE) whose indexed `key` is beyond `after`.

        Gives the key that each step starts after, and how many rows the step has.
        """
        rest = f"FROM {source} AND ({key}) > ({', '.join('?' * len(after))})"
        last_of_step = f"SELECT {key} {rest} ORDER BY {key} LIMIT 1 OFFSET {STEP_ROWS - 1}"
        while last := self.rows(last_of_step, *after):
            yield after, STEP_ROWS
            after = last[0]
            await asyncio.sleep(0)
        yield after, self.rows(f"SELECT count(*) {rest}", *after)[0][0]

    async def count(self, source: str, key: str, after: tuple[object, ...]) -> int:
        return sum([rows async for _, rows in self.steps(source, key, after)])
