"""These functions build a file beside the one that it replaces, and then swap the two.

That way a kill or a full disk loses nothing. Migrations, back-ups and restores all use them.
"""

import os
import re
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from server.store.errors import CannotOpen

SPARE_BYTES: Final = 5_000_000  # for the server to play on afterwards

_PREFIX: Final = ".four-colors-draft-"
_FOLDER_OF_2_0: Final = re.compile(r"\..+\.([a-z0-9_]{8}|restoring)")
_A_DAY: Final = 86_400


@contextmanager
def workspace(parent: Path) -> Iterator[Path]:
    """Give a hidden folder for drafts, and first delete those that killed processes left."""
    for other in parent.glob(".*"):
        with suppress(OSError, sqlite3.Error):  # it is in use, or another user's
            if not other.is_symlink() and _is_abandoned(other):
                shutil.rmtree(other)
    with (
        TemporaryDirectory(prefix=_PREFIX, dir=parent, ignore_cleanup_errors=True) as folder,
        _locked(Path(folder)),
    ):
        yield Path(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Mark a workspace as in use. SQLite's locks work on every system, and die with the process."""
    with closing(sqlite3.connect(folder / "lock", isolation_level=None, timeout=0)) as lock:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


def _is_abandoned(folder: Path) -> bool:
    """Say whether a folder is a workspace whose process has gone.

    It raises `sqlite3.Error` for one that is still locked.
    """
    if folder.name.startswith(_PREFIX):
        # A folder with no draft may be so new that its owner has yet to take the lock.
        if set(os.listdir(folder)) <= {"lock"}:
            return False
        with _locked(folder):
            return True
    # Release 2.0.0 took no lock, so only age shows that its draft is no longer being written.
    return (
        bool(_FOLDER_OF_2_0.fullmatch(folder.name))
        and os.listdir(folder) == ["draft"]
        and (folder / "draft").stat().st_mtime < time.time() - _A_DAY
    )


def check_room(folder: Path, size: int, work: str) -> None:
    """Raise `CannotOpen` unless `size` bytes fit on the folder's disk, with some to spare."""
    needed, free = size + SPARE_BYTES, shutil.disk_usage(folder).free
    if free < needed:
        raise CannotOpen(
            f"{work} needs {ceil(needed / 1e6)} MB free in {folder}, which has "
            f"{free // 1_000_000} MB: make room and try again; nothing was changed"
        )


def settle(store: Path) -> None:
    """Move what the write-ahead log holds into the file, which nobody else may have open."""
    try:
        with closing(sqlite3.connect(store, timeout=0.5)) as db:
            db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"
                "PRAGMA wal_checkpoint(TRUNCATE)"
            )
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise CannotOpen(f"the store {store} is in use by another program") from None
        raise


def give_to(owner: os.stat_result, path: Path) -> None:
    """When run as root, give a file the owner of another, as the server may run as that user."""
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def put_in_place(draft: Path, path: Path) -> None:
    """Give a finished draft its real name, in one step that outlasts a power cut."""
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    draft.replace(path)
    if sys.platform != "win32":
        with suppress(OSError):  # some file systems cannot sync a folder
            folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
