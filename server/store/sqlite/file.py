"""This module has the SQLite file's schema, and the checks that come before it is opened.

A file is refused if it is another program's, a newer version's, or damaged.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final
from urllib.parse import quote

from server.store.errors import CannotOpen

FORMAT: Final = 2
OLDEST_SQLITE: Final = (3, 24)  # the first with ON CONFLICT … DO UPDATE
CHECKED_AT_ONCE_BYTES: Final = 32_000_000  # a larger file would hold up the start
_APPLICATION_ID: Final = int.from_bytes(b"4col")
# Windows writes a share as \\host\name or \\?\UNC\host\name. Any other \\?\ or \\.\ is local.
_ON_A_SHARE: Final = re.compile(r"\\\\(?![?.]\\(?!UNC\\))", re.IGNORECASE)

_TUNING: Final = """
PRAGMA journal_mode = WAL;
PRAGMA cache_size = -8000;  -- KiB at most; any other page comes cheaply from the system's cache
PRAGMA wal_autocheckpoint = 0;  -- only checkpoints.py may run one
"""
# The log has a rowid so that the moves of one commit share pages, whichever tables they are from.
SCHEMA: Final = f"""
CREATE TABLE IF NOT EXISTS log (
    code TEXT NOT NULL, seq INTEGER NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL,
    entry BLOB NOT NULL, PRIMARY KEY (code, seq)
);
CREATE TABLE IF NOT EXISTS mail (number INTEGER PRIMARY KEY AUTOINCREMENT, code TEXT, body BLOB);
CREATE INDEX IF NOT EXISTS by_mailbox ON mail (code, number);
CREATE TABLE IF NOT EXISTS probe (id INTEGER PRIMARY KEY, filler BLOB);
CREATE TABLE IF NOT EXISTS posts (number INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT, body BLOB);
CREATE INDEX IF NOT EXISTS by_topic ON posts (topic, number);
CREATE TABLE IF NOT EXISTS documents (
    kind TEXT NOT NULL, id TEXT NOT NULL, body BLOB NOT NULL, indexes BLOB NOT NULL,
    UNIQUE (kind, id)
);
CREATE TABLE IF NOT EXISTS indexes (
    name TEXT, score INTEGER, id TEXT, PRIMARY KEY (name, score, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS shares (
    pool TEXT, source TEXT, size INTEGER NOT NULL, PRIMARY KEY (pool, source)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_size ON shares (pool, size);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
"""


def sqlite_path(where: str) -> Path:
    """Give the path of a live store. One on a Windows share, or a mapped drive, is refused."""
    path = Path(os.path.expanduser(where))
    if _ON_A_SHARE.match(os.path.realpath(path)):
        raise CannotOpen(
            f"the store {path} is on a network share, where SQLite cannot keep a file in use safe "
            "from damage: give --store a file on this computer. Back-ups may go to the share, "
            "with --backup-dir"
        )
    return path


def uri(path: Path, mode: str) -> str:
    """Name a file to SQLite. `Path.as_uri` would put a share's host where SQLite refuses one."""
    return f"file:{quote(os.fsencode(path.resolve()), safe='')}?mode={mode}"


def check_version() -> None:
    """Raise `CannotOpen` if this Python's SQLite is too old."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise CannotOpen(f"Python's SQLite {sqlite3.sqlite_version} is too old: {needed} is needed")


def prepare(path: Path) -> int:
    """Refuse a file that is no store, or make an empty one.

    Give its format, as `format_of` does.
    """
    version = format_of(path)
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds every hand
    return version


def connect(path: Path) -> sqlite3.Connection:
    """Open a store for writing, and give a new one its tables.

    Nothing is written until the file has passed its checks. A large one is not read through here:
    `damage.search` does that while the server runs.
    """
    is_new = not prepare(path)
    with explained(path):
        with closing(sqlite3.connect(uri(path, "ro"), uri=True)) as db:
            if not is_large(path):
                check_whole(db, "quick_check")
        db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        if is_new:  # otherwise it opens without a write, and so on a full disk
            db.executescript(f"PRAGMA auto_vacuum = INCREMENTAL; BEGIN IMMEDIATE; {SCHEMA} COMMIT")
        db.executescript(_TUNING)
    return db


def is_large(path: Path) -> bool:
    """Say whether reading the whole file would hold up a start or a stop."""
    return path.stat().st_size > CHECKED_AT_ONCE_BYTES


def format_of(path: Path) -> int:
    """Give the number of the store's format, or 0 if there is no store yet.

    A file that this version cannot use is refused.
    """
    check_version()
    with explained(path):
        if path.is_dir():
            raise CannotOpen(f"the store {path} is a folder: name a file")
        if not path.exists():
            return 0
        if rescue_marker(path).exists():
            return FORMAT
        with closing(sqlite3.connect(uri(path, "ro"), uri=True)) as db:
            if not is_ours(db) and db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise CannotOpen(f"{path} is another program's database; it is unchanged")
            (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise CannotOpen(
            f"the store {path} is from a newer version of Four Colors "
            f"(format {version}; this one reads {FORMAT}); it is unchanged"
        )
    return int(version)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the disk or of SQLite into a `CannotOpen` that names the store."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CannotOpen(f"cannot write to the store {path}: {cause}") from None
    except sqlite3.DatabaseError as error:
        raise CannotOpen(f"the store {path} is damaged ({error}); it is unchanged") from None


def rescue_marker(path: Path) -> Path:
    """Name the file whose existence means that the store is not whole. See rescue.py."""
    return Path(f"{path.resolve()}-rescue")


def identity(path: Path) -> list[int]:
    """Give a value that changes if the file or its write-ahead log is deleted or replaced."""
    try:
        return [os.stat(f"{path.resolve()}{end}").st_ino for end in ("", "-wal")]
    except OSError:
        return []


def is_ours(db: sqlite3.Connection) -> bool:
    """Say whether a database carries the mark of Four Colors."""
    return bool(db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID)


def check_whole(db: sqlite3.Connection, pragma: str) -> None:
    """Run `quick_check` or `integrity_check`, and raise `DatabaseError` at any damage."""
    (verdict,) = db.execute(f"PRAGMA {pragma}(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
