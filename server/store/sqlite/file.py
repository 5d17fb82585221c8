"""Opening the SQLite file: is it ours, is it whole, and is another server using it?"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Final

from server.store.base import CannotOpen
from server.store.sqlite import records as sqlite_records

FORMAT: Final = 1
_APPLICATION_ID: Final = int.from_bytes(b"4col")

_TUNING: Final = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -12000;  -- KiB: the logs of a thousand tables
PRAGMA wal_autocheckpoint = 50000;  -- pages; only in case the store's own checkpoints fall behind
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
{sqlite_records.SCHEMA}
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def sqlite_path(where: str) -> Path:
    return Path(where).expanduser()


def connect(path: Path, patience: float = 0.25) -> sqlite3.Connection:
    """Nothing is written until the file has passed its checks.

    `patience` is for a locked file. A server's is short, because its event loop waits too.
    """
    try:
        if path.is_dir():
            raise CannotOpen(f"the store {path} is a folder: name a file")
        if path.exists():
            _inspect(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds every hand
        db = sqlite3.connect(path, isolation_level=None, timeout=patience)
        db.executescript(_TUNING + _SCHEMA)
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


def checkpoint(path: Path) -> None:
    """Move the write-ahead log to the disk and into the file, without holding up writers."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as db:
        for _ in range(2):  # the second pass takes what was written during the first
            db.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _inspect(path: Path) -> None:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if owner != _APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise CannotOpen(f"{path} is another program's database; it is unchanged")
        if version > FORMAT:
            raise CannotOpen(
                f"the store {path} is from a newer version of Four Colors "
                f"(format {version}; this one reads {FORMAT}); it is unchanged"
            )
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
