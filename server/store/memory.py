"""A store that forgets everything when the process ends."""

import itertools
import sqlite3

from msgspec import Struct

from server.store.base import LETTERS_AT_ONCE, Store, Write
from server.store.sqlite.database import Database
from server.store.sqlite.file import check_version
from server.store.sqlite.records import SCHEMA, SqliteRecords


class _Log(Struct):
    shelf: str
    seq: int = 0
    id: str = ""
    at: int = 0
    entries: list[bytes] = []
    mail: list[tuple[int, bytes]] = []


class MemoryStore(Store):
    records: SqliteRecords

    def __init__(self) -> None:
        super().__init__()
        self._logs: dict[str, _Log] = {}
        self._shelves: dict[str, set[str]] = {"table": set(), "club": set()}
        self._letters = itertools.count(1)
        check_version()
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.executescript(SCHEMA)
        self._db = Database(connection)
        self.records = SqliteRecords(self._db)

    async def append(self, write: Write) -> bool:
        log = self._logs.get(write.code) or _Log(write.shelf)
        if log.seq + 1 != write.seq or log.id != write.after:
            return False
        if record := write.record:  # nothing else has this database, so it never waits
            await self._db.write(lambda: self.records.keep(record, write.at))
        if write.letter and (to := self._logs.get(write.letter.to)):
            to.mail.append((next(self._letters), write.letter.body))
        if write.checkpoint:
            log.entries.clear()
        log.entries.append(write.entry)
        log.seq, log.id, log.at = write.seq, write.id, write.at
        self._logs[write.code] = log
        self._shelves[log.shelf].add(write.code)
        if write.last:
            self._delete(write.code)
        return True

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        log = self._logs.get(code)
        return log.entries[max(0, len(log.entries) - 1 - log.seq + start) :] if log else []

    async def mail(self, code: str) -> list[tuple[int, bytes]]:
        return self._logs[code].mail[:LETTERS_AT_ONCE] if code in self._logs else []

    async def discard_mail(self, code: str, up_to: int) -> None:
        if log := self._logs.get(code):
            log.mail = [letter for letter in log.mail if letter[0] > up_to]

    async def expire(self, before: int, shelf: str = "table") -> None:
        for code in [code for code in self._shelves[shelf] if self._logs[code].at < before]:
            self._delete(code)

    async def count(self, shelf: str = "table") -> int:
        return len(self._shelves[shelf])

    async def close(self) -> None:
        self._db.close()

    def _delete(self, code: str) -> None:
        self._shelves[self._logs.pop(code).shelf].remove(code)
