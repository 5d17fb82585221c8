"""A whole copy of the store, taken while it is in use."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from server.store.errors import CannotOpen
from server.store.sqlite import file


def back_up(store: Path, copy: Path) -> None:
    """`copy` is replaced in one step, and only by a file that has passed a full check."""
    try:
        _check_destination(store, copy)
        with TemporaryDirectory(prefix=f".{copy.name}.", dir=copy.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)  # it holds every hand
            _snapshot(store, draft)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(copy)
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CannotOpen(f"cannot copy {store} to {copy}: {cause}; nothing was replaced") from None
    except sqlite3.DatabaseError as error:
        raise CannotOpen(f"the store {store} is damaged ({error}); nothing was replaced") from None


def _check_destination(store: Path, copy: Path) -> None:
    own = [f"{store.resolve()}{end}" for end in ("", "-wal", "-shm", ".lock")]
    if str(copy.resolve()) in own or (copy.exists() and copy.samefile(store)):
        raise CannotOpen(f"{copy} is part of the store itself: name another file")
    if copy.is_dir():
        raise CannotOpen(f"{copy} is a folder: name a file")
    if Path(f"{copy}-wal").exists():  # SQLite would apply that log to the new copy
        raise CannotOpen(f"{copy} is open, or has a -wal file beside it: name another file")


def _snapshot(store: Path, draft: Path) -> None:
    with (
        closing(sqlite3.connect(file.uri(store, "ro"), uri=True)) as source,
        closing(sqlite3.connect(draft)) as db,
    ):
        source.backup(db)  # in one step: a copy made in several starts again at every write
        db.execute("PRAGMA journal_mode = DELETE")  # a single file, even while it is being read
        if not file.is_ours(db):
            raise CannotOpen(f"{store} is not a Four Colors store; nothing was replaced")
        file.check_whole(db, "integrity_check")
        db.execute("VACUUM")  # the unused part of a page may hold what has been erased
