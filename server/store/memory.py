"""A store that forgets everything when the process ends."""

import sqlite3

from msgspec import Struct

from server.store.base import Store, Write
from server.store.sqlite.database import Database
from server.store.sqlite.file import check_version
from server.store.sqlite.records import SCHEMA, SqliteRecords


class _Log(Struct):
    seq: int
    id: str
    at: int
    entries: list[bytes]


class MemoryStore(Store):
    records: SqliteRecords

    def __init__(self) -> None:
        super().__init__()
        self._logs: dict[str, _Log] = {}
        check_version()
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.executescript(SCHEMA)
        self._db = Database(connection)
        self.records = SqliteRecords(self._db)

    async def append(self, write: Write) -> bool:
        log = self._logs.get(write.code) or _Log(0, "", 0, [])
        if log.seq + 1 != write.seq or log.id != write.after:
            return False
        if record := write.record:  # nothing else has this database, so it never waits
            await self._db.write(lambda: self.records.keep(record, write.at))
        if write.checkpoint:
            log.entries.clear()
        log.entries.append(write.entry)
        log.seq, log.id, log.at = write.seq, write.id, write.at
        self._logs[write.code] = log
        if write.last:
            del self._logs[write.code]
        return True

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        log = self._logs.get(code)
        return log.entries[max(0, len(log.entries) - 1 - log.seq + start) :] if log else []

    async def expire(self, before: int) -> None:
        self._logs = {code: log for code, log in self._logs.items() if log.at >= before}

    async def count_tables(self) -> int:
        return len(self._logs)

    async def close(self) -> None:
        self._db.close()
