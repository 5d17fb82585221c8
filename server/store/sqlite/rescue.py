"""This module empties a write-ahead log that has left the file no room to grow.

SQLite cannot do it: the log can go only once its pages are in the file. So the whole store is
copied to the temporary folder, if that is on another disk, and back over the file. Renaming the log
is the one step that commits to this, and needs no room. After a kill, the next start finishes.
"""

import hashlib
import logging
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Final

from server.store.errors import CannotOpen
from server.store.sqlite import file, locks

_HEADER_BYTES: Final = 32  # of a log. They hold random salts, so they name the copy unguessably.

logger = logging.getLogger("four_colors")


def rescue_if_stuck(path: Path) -> None:
    """Free a store whose log has filled the disk, or finish a rescue that was cut short.

    Call this with the store claimed, and not yet open. If it cannot help, it changes nothing.
    """
    path = path.resolve()
    log, marker = Path(f"{path}-wal"), file.rescue_marker(path)
    if not marker.exists():
        try:
            if not _copy_if_stuck(path, log):
                return
        except (OSError, sqlite3.Error, CannotOpen) as error:
            logger.warning("the store's log could not be emptied", extra={"cause": str(error)})
            return
        log.rename(marker)
    copy = _copy_named_by(marker)
    if not copy.exists():
        raise CannotOpen(f"the store {path} was being put back from {copy}, which is gone")
    os.truncate(marker, _HEADER_BYTES)
    Path(f"{path}-shm").unlink(missing_ok=True)
    with copy.open("rb") as whole, path.open("rb+") as store:
        shutil.copyfileobj(whole, store)
        store.truncate()
        os.fsync(store.fileno())
    marker.unlink()
    shutil.rmtree(copy.parent)
    logger.warning("the store's log had filled the disk, and has been emptied")


def _copy_if_stuck(path: Path, log: Path) -> bool:
    """Make a checked copy in the temporary folder if the store is stuck, and say if it was."""
    free = shutil.disk_usage(path).free
    if not log.exists() or free >= log.stat().st_size:  # the file grows by less than the log
        return False
    with closing(sqlite3.connect(file.uri(path, "ro"), uri=True)) as store:
        (size,) = store.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
        if size - path.stat().st_size <= free:
            return False
        copy = _copy_named_by(log)
        shutil.rmtree(copy.parent, ignore_errors=True)  # left by a kill
        copy.parent.mkdir(mode=0o700)  # it holds every hand
        try:
            with closing(sqlite3.connect(copy)) as whole:
                store.backup(whole)
                file.check_whole(whole, "quick_check")
            store.close()
            locks.check_alone(path)
        except BaseException:
            shutil.rmtree(copy.parent)
            raise
    return True


def _copy_named_by(log: Path) -> Path:
    """Give the copy's path. It follows from the log's header, so a later start finds it."""
    with log.open("rb") as opened:
        name = hashlib.sha256(opened.read(_HEADER_BYTES)).hexdigest()[:24]
    return Path(tempfile.gettempdir(), f"four-colors-{name}", "store.db")
