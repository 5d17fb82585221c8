"""This module gives back the space that the file and its write-ahead log no longer need."""

import asyncio
from pathlib import Path
from typing import Final

from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database

SPARE_PAGES: Final = 256  # or a tenth of the file: play soon fills these again
SPARE_LOG_BYTES: Final = 4_000_000
CUT_BYTES: Final = 8_000_000  # moves wait while a file is cut, for longer the more it loses
_PAGES_A_STEP: Final = 32
_BETWEEN_STEPS_SECONDS: Final = 0.005


class Space:
    """This shrinks the file and its log, in steps so small that no move notices."""

    def __init__(self, path: Path, db: Database, checkpointer: Checkpointer) -> None:
        self._db, self._checkpointer = db, checkpointer
        self._log = Path(f"{path.resolve()}-wal")
        self._page_bytes = self._db.pragma("page_size")

    @property
    def file_bytes(self) -> int:
        return self._db.pragma("page_count") * self._page_bytes

    @property
    def log_bytes(self) -> int:
        return self._log.stat().st_size

    async def shrink_file(self) -> bool:
        """Release some of the file's unused pages, and say if there are more to release.

        The file itself gets shorter at the next checkpoint.
        """
        for _ in range(CUT_BYTES // self._page_bytes // _PAGES_A_STEP):
            spare = max(SPARE_PAGES, self._db.pragma("page_count") // 10)
            if self._db.pragma("freelist_count") <= spare or not self._db.pragma("auto_vacuum"):
                return False
            await self._db.write(self._free_pages)
            await asyncio.sleep(_BETWEEN_STEPS_SECONDS)
        return True

    async def shrink_log(self, most: int) -> bool:
        """Cut a piece off a log that is mostly unused or is over `most` bytes. Say if it shrank.

        Only the first commit after a whole checkpoint can cut it.
        """
        in_use = self._checkpointer.pages_logged * self._page_bytes
        before = self.log_bytes
        if before <= min(most, max(2 * in_use, SPARE_LOG_BYTES)):
            return False

        def work() -> None:
            self._db.execute(f"PRAGMA journal_size_limit = {max(before - CUT_BYTES, 0)}")
            self._db.execute("REPLACE INTO probe VALUES (3, randomblob(8))")

        await self._db.write(work)
        try:
            await self._checkpointer.run()
            await self._db.write(work)
        finally:
            await self._db.write(lambda: self._db.execute("PRAGMA journal_size_limit = -1").close())
        return self.log_bytes < before

    async def empty_log(self) -> bool:
        """Cut the log to nothing, and say if that worked.

        It does not while another process reads.
        """
        while await self.shrink_log(CUT_BYTES) and self.log_bytes > CUT_BYTES:
            pass
        return await self._checkpointer.run(truncate=True)

    def _free_pages(self) -> None:
        for _ in range(_PAGES_A_STEP):  # some Pythons take only the first step of this pragma
            self._db.execute("PRAGMA incremental_vacuum(1)").close()
