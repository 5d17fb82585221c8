"""A back-up carries a checksum in a table of its own, as SQLite's checks miss a changed value.

A back-up also opens as a store, and its checksum then goes out of date. Two things in the file's
header show that. Every server switches its store to a write-ahead log, which lasts. And a
migration, or a copy that another program makes, has another `schema_version`.
"""

import sqlite3
import zlib
from operator import methodcaller
from pathlib import Path
from typing import Final

import msgspec

from server.store.errors import CannotOpen

TABLE: Final = "checksum"
VERSION: Final = 1

_SCHEMA_VERSION: Final = 1000  # more than making the same tables in a new file comes to
_WAL_FLAG_AT: Final = 18


def add(db: sqlite3.Connection) -> None:
    """Give a finished copy its checksum. Nothing in it may change afterwards."""
    db.execute(f"CREATE TABLE {TABLE} (version INTEGER, schema_version INTEGER, total INTEGER)")
    db.execute(f"PRAGMA schema_version = {_SCHEMA_VERSION}")
    row = (VERSION, _pragma(db, "schema_version"), _total(db))
    db.execute(f"INSERT INTO {TABLE} VALUES (?, ?, ?)", row)


def verify(db: sqlite3.Connection, path: Path) -> None:
    """Raise `DatabaseError` if a value has changed. A file that has no checksum passes."""
    if TABLE not in _tables(db) or _was_served(db, path):
        return
    row = db.execute(f"SELECT * FROM {TABLE}").fetchone()
    if row and row[0] != VERSION:
        raise CannotOpen(
            f"the copy {path} is damaged, or from a newer version of Four Colors (its checksum "
            f"has version {row[0]}; this one reads {VERSION}); nothing was replaced"
        )
    if not row or (row[1] == _pragma(db, "schema_version") and row[2] != _total(db)):
        raise sqlite3.DatabaseError("it does not match its checksum")


def _was_served(db: sqlite3.Connection, path: Path) -> bool:
    """Say whether a server has used this file as its store, which outdates the checksum."""
    # SQLite is asked first, because closing a file drops this process's locks on a live store.
    if _pragma(db, "journal_mode") == "wal":
        return True
    with path.open("rb") as opened:  # an immutable connection does not tell
        return opened.read(_WAL_FLAG_AT + 1)[_WAL_FLAG_AT] == 2


def _total(db: sqlite3.Connection) -> int:
    """Add up the CRC-32 of each row as MessagePack, so that the order of rows does not matter."""
    total, tables = 0, _tables(db) - {TABLE}
    db.text_factory = methodcaller("decode", "latin-1")  # damaged text may not be UTF-8
    try:
        for name in tables:
            rows = db.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
            total += sum(map(zlib.crc32, map(msgspec.msgpack.encode, rows)))
    finally:
        db.text_factory = str
    return total


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _pragma(db: sqlite3.Connection, name: str) -> object:
    return db.execute(f"PRAGMA {name}").fetchone()[0]
