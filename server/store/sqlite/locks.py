"""These locks keep a second server, a restore and a migration away from a store that is in use.

There are two locks, and both die with their process. The `.lock` file beside the store is the one
that earlier releases know, and it stays put while a restore swaps the store. But it can be deleted,
and a hard link has its own. So a server also locks one byte of the store itself.
"""

import sqlite3
import sys
from contextlib import ExitStack, closing
from io import FileIO
from pathlib import Path
from typing import Final

from server.store.errors import CannotOpen

# SQLite locks 512 bytes from 1 GiB on, and keeps no data in that page, so ours is the next byte.
# A lock on the whole file would shut out SQLite itself on macOS and Windows.
_SERVERS_BYTE: Final = range(2**30 + 512, 2**30 + 513)
_EVERY_USERS_BYTES: Final = range(2**30, _SERVERS_BYTE.stop)


class _InUse(CannotOpen):
    def __init__(self, path: Path, by: str = "another server") -> None:
        super().__init__(f"the store {path} is in use by {by}")


def claim(path: Path) -> sqlite3.Connection:
    """Take the lock beside the store, and hold it until the result is closed.

    Call this before opening the store. It raises `CannotOpen` if a server has either lock.
    """
    with ExitStack() as on_failure:
        lock = on_failure.enter_context(closing(_lock_beside(path)))
        if path.is_file():
            hold(path).close()
        on_failure.pop_all()
    return lock


def check_alone(path: Path) -> None:
    """Refuse a store that any other process has open, such as an earlier release's server."""
    _lock(path, _EVERY_USERS_BYTES, "another server or program").close()


def hold(path: Path) -> FileIO:
    """Mark the store itself as a server's, until the result is closed.

    Except on Windows, closing any descriptor of a file drops all of the process's locks on it.
    SQLite closes none while one of its connections holds a lock. So call this once the store is
    open, close the result last, and in between open the file only through SQLite.
    """
    return _lock(path, _SERVERS_BYTE, "another server")


def check_name(path: Path) -> None:
    """Refuse a hard link to a running server's store: each name has its own write-ahead log."""
    if path.stat().st_nlink == 1:
        return
    try:
        _lock_beside(path).close()
    except CannotOpen:
        return  # the server uses this very name
    try:
        hold(path).close()
    except _InUse:
        raise _InUse(path, "a server under another name: give that server's --store") from None


def _lock_beside(path: Path) -> sqlite3.Connection:
    """Lock the `.lock` file. SQLite does it, as its locks work on every system."""
    try:
        lock = sqlite3.connect(f"{path.resolve()}.lock", isolation_level=None, timeout=0.5)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise _InUse(path) from None
        raise CannotOpen(f"cannot lock the store {path}: {error}") from None
    return lock


def _lock(path: Path, part: range, rival: str) -> FileIO:
    """Lock some bytes of the store until the result is closed, or say that `rival` has them."""
    with ExitStack() as on_failure:
        try:
            file = on_failure.enter_context(FileIO(path, "r+"))
        except OSError as error:
            raise CannotOpen(f"cannot write to the store {path}: {error.strerror}") from None
        try:
            _lock_bytes(file, part)
        except (BlockingIOError, PermissionError):
            raise _InUse(path, rival) from None
        except OSError as error:
            raise CannotOpen(f"cannot lock the store {path}: {error.strerror}") from None
        on_failure.pop_all()
    return file


def _lock_bytes(file: FileIO, part: range) -> None:
    if sys.platform == "win32":
        import msvcrt

        file.seek(part.start)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, len(part))
    else:
        import fcntl

        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, len(part), part.start)
