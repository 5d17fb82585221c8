"""This is the store in a SQLite database, which may be in memory.

`database.py` commits the writes. `file_store.py` adds all that a server's own file needs, and most
other modules here are parts of that.
"""

import sqlite3
from collections.abc import Awaitable, Iterable
from typing import Final, Self

from server.formats.document import Change
from server.store.base import MAIL_AT_ONCE, POSTS_KEPT, Store, Topic, Write
from server.store.sqlite import file
from server.store.sqlite.database import Database
from server.store.sqlite.document_rows import SqliteDocuments, apply

# An entry that does not follow the log gets a null id, and so is ignored. INSERT … SELECT would say
# it more plainly, but builds a temporary table each time.
_APPEND: Final = """
INSERT OR IGNORE INTO log VALUES (?1, ?2, CASE
    WHEN ?2 = 1 THEN (SELECT ?3 WHERE NOT EXISTS (SELECT 1 FROM log WHERE code = ?1))
    ELSE (SELECT ?3 FROM log WHERE code = ?1 AND seq = ?2 - 1 AND id = ?6)
END, ?4, ?5)
"""
_SEND: Final = "INSERT INTO mail SELECT NULL, code, ? FROM log WHERE code = ? LIMIT 1"
_DROP_OLD_POSTS: Final = """
DELETE FROM posts WHERE topic = ?1 AND number <= (
    SELECT number FROM posts WHERE topic = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2
)
"""


class SqliteStore(Store):
    """This keeps logs, mail, posts and documents as rows. `Store` describes the operations."""

    def __init__(self, db: Database) -> None:
        super().__init__()
        self._db = db
        self.documents = SqliteDocuments(db)

    @classmethod
    def in_memory(cls) -> Self:
        """Make an empty store that lasts only as long as this process."""
        file.check_version()
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.executescript(file.SCHEMA)
        return cls(Database(connection))

    def append(self, write: Write) -> Awaitable[bool]:
        plain = not (write.documents or write.mail or write.checkpoint or write.last)
        return self._db.write(lambda: self._append(write), one_statement=plain, log=write.code)

    async def read(self, code: str, start: int = 0) -> list[bytes]:
        query = "SELECT entry FROM log WHERE code = ? AND seq >= ? ORDER BY seq"
        return [entry for (entry,) in self._db.rows(query, code, start)]

    async def delete(self, code: str, last_seq: int, *changes: Change) -> None:
        def work() -> bool:
            if self._db.rows("SELECT 1 FROM log WHERE code = ? AND seq > ?", code, last_seq):
                return False
            self._delete(code, changes)
            return True

        if await self._db.write(work):
            self.documents.on_write(changes)

    async def mail(self, code: str, start: int = 0) -> list[tuple[int, bytes]]:
        query = "SELECT number, body FROM mail WHERE code = ? AND number >= ? ORDER BY 1 LIMIT ?"
        return self._db.rows(query, code, start, MAIL_AT_ONCE)

    async def discard_mail(self, code: str, up_to: int, start: int = 0) -> None:
        query = "DELETE FROM mail WHERE code = ? AND number BETWEEN ? AND ?"
        await self._db.change(query, code, start, up_to)

    async def post(self, topic: Topic, body: bytes) -> None:
        def work() -> None:
            self._db.execute("INSERT INTO posts VALUES (NULL, ?, ?)", (topic, body))
            self._db.execute(_DROP_OLD_POSTS, (topic, POSTS_KEPT[topic]))

        await self._db.write(work)

    async def posts(self, topic: Topic, newest: int = 1000) -> list[tuple[int, bytes]]:
        query = "SELECT number, body FROM posts WHERE topic = ? ORDER BY number DESC LIMIT ?"
        return self._db.rows(query, topic, newest)[::-1]

    async def close(self) -> None:
        self._db.close()

    def _append(self, write: Write) -> bool:
        """Add an entry with all that goes with it, and say if it followed on from the log.

        Call it only inside a transaction.
        """
        execute, code = self._db.execute, write.code
        row = (code, write.seq, write.id, write.at, write.entry, write.after)
        if not execute(_APPEND, row).rowcount:
            return False
        if write.mail:
            execute(_SEND, (write.mail.body, write.mail.to))
        if write.last:
            self._delete(code, write.documents)
            return True
        if write.checkpoint:
            execute("DELETE FROM log WHERE code = ? AND seq < ?", (code, write.seq))
        if write.documents:
            apply(execute, write.documents)
        return True

    def _delete(self, code: str, changes: Iterable[Change]) -> None:
        for table in ("log", "mail"):
            self._db.execute(f"DELETE FROM {table} WHERE code = ?", (code,))
        apply(self._db.execute, changes)
