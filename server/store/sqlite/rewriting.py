"""Writing the whole file anew.

Moving a row can leave a copy in the unused part of a page, which no delete reaches. VACUUM removes
those, but cannot be stopped in its second half. So a larger file is vacuumed into a draft, which is
copied back in one transaction that can be given up at any page.
"""

import asyncio
import os
import shutil
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Final, TypeAlias

from server.store.sqlite.file import uri
from server.store.sqlite.space import CUT_BYTES

# Runs work in a thread while the server neither writes nor checkpoints.
Alone: TypeAlias = Callable[[Callable[[], None]], Awaitable[None]]

# The wish for a rewrite is a row, so that it outlives the process.
WISH: Final = "REPLACE INTO probe VALUES (2, NULL)"
WISHED: Final = "SELECT 1 FROM probe WHERE id = 2"
_GRANT: Final = "DELETE FROM probe WHERE id = 2"
_PAGES_A_STEP: Final = 8  # fewer than any store has, so the first step never commits
_STEPS_A_SYNC: Final = 64


class _GivenUp(Exception):
    pass


def draft_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-rewrite")


def at_once(path: Path) -> None:
    with closing(_connect(path)) as db:
        db.executescript(f"VACUUM; {_GRANT}")


async def unless_needed(path: Path, needed: Callable[[], bool], alone: Alone) -> bool:
    """False, with nothing changed, as soon as the store is `needed`."""
    if sqlite3.sqlite_version_info < (3, 27):  # it has no VACUUM INTO
        await alone(lambda: at_once(path))
        return True
    if shutil.disk_usage(path).free < 3 * os.stat(path).st_size:  # the draft, the log, and moves
        raise OSError("the disk needs free space of three times the file's size")
    draft = draft_of(path)
    with closing(_connect(path)) as reader:

        def version() -> object:
            return reader.execute("PRAGMA data_version").fetchall()

        drafted = version()
        reader.execute("PRAGMA synchronous = OFF")
        try:
            draft.touch(mode=0o600)  # it holds every hand
            reader.set_progress_handler(needed, 100)
            await asyncio.to_thread(reader.execute, "VACUUM INTO ?", (str(draft),))
            await alone(lambda: _copy_back(path, needed, lambda: version() != drafted))
        except _GivenUp:
            return False
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
            return False
        finally:
            await asyncio.to_thread(_delete, draft)
    return True


def _delete(draft: Path) -> None:
    """In steps, because freeing all of it at once stalls every sync on that disk."""
    with suppress(OSError):
        for size in range(draft.stat().st_size, 0, -CUT_BYTES):
            os.truncate(draft, size)
        draft.unlink()


def _copy_back(path: Path, needed: Callable[[], bool], changed: Callable[[], bool]) -> None:
    steps = count()

    def after_step(status: int, *_: int) -> None:
        if status == sqlite3.SQLITE_DONE:
            return
        step = next(steps)
        # The first step takes the lock. Until then an operator's command could have written.
        if status != sqlite3.SQLITE_OK or needed() or (step == 0 and changed()):
            raise _GivenUp
        if step % _STEPS_A_SYNC == 0:  # or the next commit would wait for all of it
            os.fsync(log.fileno())

    with (
        closing(sqlite3.connect(draft_of(path))) as draft,
        closing(_connect(path)) as db,
        open(f"{path.resolve()}-wal", "rb+") as log,  # SQLite keeps no lock on this one
    ):
        draft.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {_GRANT}")
        draft.backup(db, pages=_PAGES_A_STEP, progress=after_step)


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(
        uri(path, "rw"), uri=True, isolation_level=None, timeout=0, check_same_thread=False
    )
    db.execute("PRAGMA wal_autocheckpoint = 0")
    return db
