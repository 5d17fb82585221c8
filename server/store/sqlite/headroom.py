"""This module refuses writes while the disk still has enough room to recover.

A commit goes to the write-ahead log, and the file grows only at the next checkpoint. If the log
took the last of the disk, that checkpoint could never be made, nor the log ever be emptied.
"""

import math
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Final

from server.store.errors import StoreDown
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database

MOST_LOG_BYTES: Final = 512_000_000  # with less, a busy server spends more on checkpoints
RESERVE_BYTES: Final = 4_000_000  # the file does not grow into this, so deleting still works
_LAST_BYTES: Final = 1_000_000  # nothing is written into this
_LOG_SHARES: Final = 4  # on a small disk, the log may take one of these
_RETRY_SECONDS: Final = 1
_PLENTY_BYTES: Final = 1_000_000_000
_COMMITS_A_LOOK: Final = 8  # with plenty of room, since a look adds a seventh to a commit's CPU


class Headroom:
    """This is the `Guard` of a server's file. It bounds the log, and watches the free space."""

    def __init__(
        self, path: Path, db: Database, checkpointer: Checkpointer, hurry: Callable[[], None]
    ) -> None:
        """Take `hurry`, which asks for a checkpoint soon. Writes go on during that one."""
        self._file, self._db, self._checkpointer = path.resolve(), db, checkpointer
        self._log, self._hurry = Path(f"{self._file}-wal"), hurry
        self._page_bytes = db.pragma("page_size")
        self._not_before, self._commits = 0.0, count()
        self._measure(db.pragma("page_count"))

    @property
    def usual_log_bytes(self) -> int:
        """Past this size of the log a checkpoint is hurried, so that writes seldom wait for one."""
        return self._log_bound // 2

    async def before_begin(self) -> None:
        """Hurry a checkpoint if the log is long. If it is over its bound, wait until it is emptied.

        Another process that is reading, such as a back-up, can prevent that. Play then goes on for
        as long as the disk has room.
        """
        if self._log_bytes <= self.usual_log_bytes or monotonic() < self._not_before:
            return
        self._measure(self._db.pragma("page_count"))
        if self._log_bytes <= self._log_bound:
            self._hurry()
            return
        self._not_before = monotonic() + _RETRY_SECONDS
        with suppress(StoreDown):  # if it is for want of room, the commit's refusal says so
            if await self._checkpointer.run(truncate=True):
                self._not_before = 0

    def before_commit(self) -> None:
        """Refuse a transaction that would leave no room for its own checkpoint."""
        if next(self._commits) % _COMMITS_A_LOOK and self._free > _PLENTY_BYTES:
            return
        pages_before = self._db.pragma("page_count")  # a reader does not see this transaction yet
        (pages,) = self._db.execute("PRAGMA page_count").fetchone()
        self._measure(pages)
        added = max(0, pages - pages_before) * self._page_bytes  # they go to the log as well
        if added:
            self._require(RESERVE_BYTES - self._room)
        self._require(_LAST_BYTES + added - self._free)

    def check_ready(self) -> None:
        """Raise `StoreDown` unless there is some room to grow, so that readiness does not flap."""
        self._measure(self._db.pragma("page_count"))
        self._require(-self._free)  # the log cannot be emptied until the file can grow
        unused = self._db.pragma("freelist_count") * self._page_bytes
        self._require(RESERVE_BYTES + _LAST_BYTES - self._room - unused)

    def _measure(self, pages: int) -> None:
        """Look at the disk, and work out the room that is left if the store has this many pages."""
        try:
            free, file_bytes = shutil.disk_usage(self._file).free, self._file.stat().st_size
            self._log_bytes = self._log.stat().st_size
        except OSError as error:
            raise StoreDown(f"{self._file} was deleted or cannot be reached: {error}") from None
        self._free = free - max(0, pages * self._page_bytes - file_bytes)  # once the file has grown
        self._room = self._free + self._log_bytes  # once the log has been emptied too
        self._log_bound = min(MOST_LOG_BYTES, max(0, self._room) // _LOG_SHARES)

    def _require(self, lacking: int) -> None:
        """Raise `StoreDown` if any bytes are lacking, and tell the operator how many to free."""
        if lacking > 0:
            raise StoreDown(
                f"the disk that holds {self._file} is nearly full: "
                f"free at least {math.ceil(lacking / 1e6)} MB, and play goes on by itself"
            )
