"""Opening the SQLite file: is it ours, is it whole, and is another server using it?"""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Final

from server.store.errors import CannotOpen
from server.store.sqlite import records

FORMAT: Final = 1
OLDEST_SQLITE: Final = (3, 24)  # the first with ON CONFLICT … DO UPDATE
_APPLICATION_ID: Final = int.from_bytes(b"4col")

_TUNING: Final = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -12000;  -- KiB: the logs of a thousand tables
PRAGMA wal_autocheckpoint = 0;  -- only checkpoints.py may run one
PRAGMA journal_size_limit = 268435456;  -- the log shrinks again after a long reader
"""
_SCHEMA: Final = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS log (
    code TEXT NOT NULL, seq INTEGER NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL,
    entry BLOB NOT NULL, PRIMARY KEY (code, seq)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tables (
    code TEXT PRIMARY KEY, checkpoint_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS clubs (
    code TEXT PRIMARY KEY, checkpoint_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS mail (number INTEGER PRIMARY KEY AUTOINCREMENT, code TEXT, body BLOB);
CREATE INDEX IF NOT EXISTS by_mailbox ON mail (code, number);
CREATE TABLE IF NOT EXISTS probe (id INTEGER PRIMARY KEY, filler BLOB);
{records.SCHEMA}
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def sqlite_path(where: str) -> Path:
    return Path(os.path.expanduser(where))


def uri(path: Path, mode: str) -> str:
    return f"{path.resolve().as_uri()}?mode={mode}"


def check_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise CannotOpen(f"Python's SQLite {sqlite3.sqlite_version} is too old: {needed} is needed")


def connect(path: Path) -> sqlite3.Connection:
    """Nothing is written until the file has passed its checks."""
    check_version()
    try:
        if path.is_dir():
            raise CannotOpen(f"the store {path} is a folder: name a file")
        if path.exists():
            _inspect(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds every hand
        db = sqlite3.connect(path, isolation_level=None)
        db.executescript(_TUNING)
        if _lacks_tables(db):  # otherwise it opens without a write, and so on a full disk
            db.executescript(_SCHEMA)
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CannotOpen(f"cannot write to the store {path}: {cause}") from None
    except sqlite3.DatabaseError as error:
        raise CannotOpen(f"the store {path} is damaged ({error}); it is unchanged") from None
    return db


def claim(path: Path) -> sqlite3.Connection:
    """Hold a lock beside the store. SQLite's own locks work everywhere, and die with a process."""
    try:
        lock = sqlite3.connect(f"{path.resolve()}.lock", isolation_level=None, timeout=0.5)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CannotOpen(f"the store {path} is in use by another server") from None
        raise CannotOpen(f"cannot lock the store {path}: {error}") from None
    return lock


def identity(path: Path) -> list[int]:
    """It changes if the file or its write-ahead log is deleted or replaced."""
    try:
        return [os.stat(f"{path.resolve()}{end}").st_ino for end in ("", "-wal")]
    except OSError:
        return []


def is_ours(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID)


def check_whole(db: sqlite3.Connection, pragma: str) -> None:
    (verdict,) = db.execute(f"PRAGMA {pragma}(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _lacks_tables(db: sqlite3.Connection) -> bool:
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    return not present.issuperset(re.findall(r"IF NOT EXISTS (\w+)", _SCHEMA))


def _inspect(path: Path) -> None:
    with closing(sqlite3.connect(uri(path, "ro"), uri=True)) as db:
        if not is_ours(db) and db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise CannotOpen(f"{path} is another program's database; it is unchanged")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise CannotOpen(
                f"the store {path} is from a newer version of Four Colors "
                f"(format {version}; this one reads {FORMAT}); it is unchanged"
            )
        check_whole(db, "quick_check")
