"""This module keeps documents and their indexes in SQLite.

The table `indexes` has a row for each entry of each index, and `shares` has the size of each share
of a pool.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any, Final, TypeAlias

import msgspec
from msgspec import UNSET

from server.formats.document import EVERYONE, Change
from server.store import meter
from server.store.documents import ANY_SCORE, STEP, Documents
from server.store.sqlite.database import Database

Execute: TypeAlias = Callable[[str, Sequence[Any]], sqlite3.Cursor]

COUNTED_AT_ONCE = 2000

_STORED: Final = "SELECT body, indexes FROM documents WHERE kind = ? AND id = ?"
_PUT: Final = """
INSERT INTO documents VALUES (?1, ?2, ?3, ?4)
ON CONFLICT (kind, id) DO UPDATE SET body = ?3, indexes = ?4
"""
_RESIZE: Final = """
INSERT INTO shares VALUES (?1, ?2, ?3) ON CONFLICT (pool, source) DO UPDATE SET size = size + ?3
"""
_ENTRY: Final = "WHERE name = ? AND score = ? AND id = ?"
_BEYOND: Final = "FROM indexes WHERE name = ? AND (score, id) > (?, ?)"


class SqliteDocuments(Documents):
    """These are the documents of a store in SQLite. `Documents` describes the operations."""

    def __init__(self, db: Database) -> None:
        super().__init__()
        self._db = db

    async def read(self, kind: str, ids: Sequence[str]) -> list[bytes | None]:
        query = "SELECT body FROM documents WHERE kind = ? AND id = ?"
        return [rows[0][0] if (rows := self._db.rows(query, kind, id)) else None for id in ids]

    async def write(self, *changes: Change) -> bool:
        meter.charge(changes)
        execute = self._db.execute

        def work() -> bool:
            if any(c.was is not UNSET and c.was != _stored(execute, c)[0] for c in changes):
                return False
            apply(execute, changes)
            return True

        if written := await self._db.write(work):
            self.on_write(changes)
        return written

    async def lowest(self, index: str, count: int, up_to: int = ANY_SCORE) -> list[tuple[str, int]]:
        query = "SELECT id, score FROM indexes WHERE name = ? AND score <= ? ORDER BY 2, 1 LIMIT ?"
        return self._db.rows(query, index, up_to, count)

    async def highest(self, index: str, count: int) -> list[tuple[str, int]]:
        query = "SELECT id, score FROM indexes WHERE name = ? ORDER BY 2 DESC, 1 DESC LIMIT ?"
        return self._db.rows(query, index, count)

    async def count_above(self, index: str, score: int) -> int:
        """Count in steps, between which play goes on, because SQLite counts row by row."""
        step = f"SELECT score, id {_BEYOND} ORDER BY 1, 2 LIMIT 1 OFFSET {COUNTED_AT_ONCE - 1}"
        counted, after = 0, (score + 1, "")
        while last := self._db.rows(step, index, *after):
            counted, after = counted + COUNTED_AT_ONCE, last[0]
            await asyncio.sleep(0)
        return counted + int(self._db.rows(f"SELECT count(*) {_BEYOND}", index, *after)[0][0])

    async def walk(self, index: str) -> AsyncIterator[list[str]]:
        step, after = f"SELECT score, id {_BEYOND} ORDER BY 1, 2 LIMIT {STEP}", (-ANY_SCORE, "")
        while rows := self._db.rows(step, index, *after):
            yield [id for _, id in rows]
            after = rows[-1]
            await asyncio.sleep(0)

    async def size(self, pool: str, source: str) -> int:
        query = "SELECT size FROM shares WHERE pool = ? AND source = ?"
        return sum(size for (size,) in self._db.rows(query, pool, source))

    async def largest_shares(self, pool: str, count: int) -> list[tuple[str, int]]:
        shares = "SELECT source, size FROM shares WHERE pool = ? AND source != ?"
        return self._db.rows(f"{shares} ORDER BY size DESC LIMIT ?", pool, EVERYONE, count)


def apply(execute: Execute, changes: Iterable[Change]) -> None:
    """Save or delete documents, and bring their indexes and shares up to date.

    Call it only inside a transaction. It does not check what a document `was`.
    """
    for change in changes:
        old, new, id = _stored(execute, change)[1], change.indexes, change.id
        if change.body is None:
            execute("DELETE FROM documents WHERE kind = ? AND id = ?", (change.kind, id))
        else:
            execute(_PUT, (change.kind, id, change.body, msgspec.json.encode(new)))
        for name, score in new.items():
            if name not in old:
                execute("INSERT INTO indexes VALUES (?, ?, ?)", (name, score, id))
                _resize_share(execute, name, 1)
            elif old[name] != score:
                execute(f"UPDATE indexes SET score = ? {_ENTRY}", (score, name, old[name], id))
        for name in old.keys() - new.keys():
            execute(f"DELETE FROM indexes {_ENTRY}", (name, old[name], id))
            _resize_share(execute, name, -1)


def _resize_share(execute: Execute, index: str, by: int) -> None:
    """Change the count of an index, if it is one that stands for a share of a pool."""
    pool, counted, source = index.partition("@")
    if counted:
        execute(_RESIZE, (pool, source, by))
        if by < 0:
            execute("DELETE FROM shares WHERE pool = ? AND size = 0", (pool,))


def _stored(execute: Execute, change: Change) -> tuple[bytes | None, dict[str, int]]:
    """Give the body and the index entries that a document has before this change."""
    row = execute(_STORED, (change.kind, change.id)).fetchone()
    return (row[0], msgspec.json.decode(row[1])) if row else (None, {})
