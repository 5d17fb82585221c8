"""This is the default store: one SQLite file, which one server has to itself."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final

from server.store.base import Listener, Write
from server.store.errors import StoreDown
from server.store.sqlite import SqliteStore, damage, file, locks, purging
from server.store.sqlite.checkpoints import Checkpointer
from server.store.sqlite.database import Database
from server.store.sqlite.headroom import Headroom
from server.store.sqlite.rescue import rescue_if_stuck
from server.store.sqlite.space import Space

CHECKPOINT_SECONDS: Final = 5
_SHORTEST_REST_SECONDS: Final = 0.05
_MOVE_BYTES: Final = 8192
_ROUND_BYTES: Final = 131_072  # about what the entry that ends a round adds to the write-ahead log

logger = logging.getLogger("four_colors")


class FileStore(SqliteStore):
    """This is a SQLite store with the upkeep that a server's file needs.

    It locks the file, runs checkpoints, gives back unused space, and rewrites the file after an
    erasure. It refuses writes when the disk is nearly full, or the file is damaged or gone. Make it
    while an event loop is running, as it starts tasks.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        file.prepare(path)
        with ExitStack() as opened:
            opened.callback(locks.claim(path).close)  # first, or a restore could swap the file
            with file.explained(path):
                rescue_if_stuck(path)
                # Release 2.0.0 left this copy of the store behind if it was killed in a rewrite.
                Path(f"{path.resolve()}-rewrite").unlink(missing_ok=True)
            descriptors = opened.enter_context(ExitStack())  # these close after the connections
            super().__init__(Database(file.connect(path), failed=self._look_for_damage))
            opened.callback(self._db.close)
            descriptors.enter_context(locks.hold(path))
            self._checkpointer = Checkpointer(path, self._db.write_lock)
            descriptors.callback(self._checkpointer.close)
            self._opened = opened.pop_all()
        self._closing, self._hurried = False, asyncio.Event()
        self._headroom = Headroom(path, self._db, self._checkpointer, self._hurried.set)
        self._db.guard = self._headroom
        self._space = Space(path, self._db, self._checkpointer)
        self._purger = purging.Purger(path, self._db, self._checkpointer, self._paused)
        self._listener: Listener | None = None
        # While these differ, the log may hold what has been erased, as it may after a kill.
        self._purges, self._purges_out_of_log = 1, 0
        self._identity = file.identity(path)
        self._gone = False
        self._tidying_failure = ""
        self._copied_version: int | None = None
        self._checkpoint_failure: StoreDown | None = None
        self._upkeep = asyncio.create_task(self._keep_up())
        self._check = asyncio.create_task(self._check_whole())

    def listen(self, listener: Listener) -> None:
        self._listener = listener

    async def append(self, write: Write) -> bool:
        try:
            if self._gone:
                self._check_file()
            return await super().append(write)
        except StoreDown as error:
            self.health.failed(error)
            raise

    async def probe(self) -> None:
        self._check_file()
        self._headroom.check_ready()
        if self._checkpoint_failure:
            raise StoreDown(self._checkpoint_failure)
        if self._purger.is_running and not self.health.cause:
            return  # a supervisor that got no answer might restart the server
        size = _ROUND_BYTES if self.health.cause else _MOVE_BYTES
        await self._db.change("REPLACE INTO probe VALUES (1, randomblob(?))", size)

    async def purge(self) -> None:
        await self._db.change(purging.REQUEST_REWRITE)
        self._purges += 1

    async def close(self) -> None:
        """Stop the upkeep and close the file.

        A small one first gets any rewrite that it is owed.
        """
        self._closing = True
        self._hurried.set()
        self._check.cancel()
        await asyncio.wait([self._upkeep, self._check])
        self._listener = None
        with suppress(StoreDown):  # a laptop may now stay off for a week
            self._check_file()
            if not (self._db.refusal or file.is_large(self._path)) and self._purger.is_requested:
                await self._purger.rewrite()
        async with self._db.gate, self._db.write_lock:
            self._opened.close()

    async def _keep_up(self) -> None:
        """Run a checkpoint every few seconds, or sooner when hurried, and tidy after each."""
        shrinking = False
        while True:
            if not shrinking:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._hurried.wait(), CHECKPOINT_SECONDS)
            if shrinking or (self._hurried.is_set() and not self._closing):
                await asyncio.sleep(_SHORTEST_REST_SECONDS)
            if self._closing or self._db.refusal:
                return
            shrinking = False
            try:
                is_copied = await self._checkpoint()
                self._checkpoint_failure = None
                if is_copied:  # otherwise tidying would only lengthen the log
                    shrinking = await self._tidy()
            except StoreDown as error:
                self._look_for_damage(error)
                self._checkpoint_failure = error
                self.health.failed(error)
            except Exception:
                logger.exception("a checkpoint failed")
            if not self._closing:
                self._hurried.clear()

    async def _checkpoint(self) -> bool:
        """Copy what is new in the log into the file, and say if all of it is there."""
        self._check_file()
        # This changes with each commit of any other connection, our own writer included.
        if (version := self._db.pragma("data_version")) == self._copied_version:
            return True
        try:
            self._copied_version = None
            if is_copied := await self._checkpointer.run():
                self._copied_version = version
            return is_copied
        finally:
            self._check_file()  # if it went meanwhile, that is the cause to name

    async def _tidy(self) -> bool:
        """Give back space, and clear away what was erased. Say if there is more to give back.

        This can fail for want of room where moves do not, so a failure here is only logged, unless
        it shows damage.
        """
        more = False
        try:
            usual = self._headroom.usual_log_bytes
            more = await self._space.shrink_log(usual) | await self._space.shrink_file()
            purges = self._purges
            if purges != self._purges_out_of_log and await self._space.empty_log():
                self._purges_out_of_log = purges
            if self._purger.is_due:
                await self._purger.rewrite()
                self._purges += 1  # a reader may have kept the log from being emptied
        except StoreDown as error:
            self._look_for_damage(error)
            if not self.health.cause and str(error) != self._tidying_failure:
                self._tidying_failure = str(error)
                logger.warning("tidying the store failed", extra={"cause": str(error)})
        return more

    def _paused(self) -> None:
        """Tell the node that writes are held up, so that nobody loses a turn to it."""
        if self._listener:
            self._listener.connection_lost()

    async def _check_whole(self) -> None:
        """Search a large file for damage, since that was not done when it was opened."""
        try:
            if file.is_large(self._path) and (found := await damage.search(self._path)):
                self._damaged(found)
        except OSError as error:
            logger.warning("the store could not be checked", extra={"cause": str(error)})

    def _look_for_damage(self, error: Exception) -> None:
        if found := damage.shown_by(error):
            self._damaged(found)

    def _damaged(self, how: str) -> None:
        """Refuse every write from now on, and tell the operator how to restore a back-up.

        Writing on could overwrite what is still whole, and a restore would undo it anyway.
        """
        by_hand = f"four-colors restore COPY --store {self._path} --replace"
        self._db.refusal = self._db.refusal or (
            f"the store {self._path} is damaged ({how}), so nothing more is saved. Stop the "
            f"server, keep a copy of the file, and restore a back-up: "
            f"{self.backups.restore_command() or by_hand}"
        )
        self.health.damaged(self._db.refusal)

    def _check_file(self) -> None:
        """Raise `StoreDown` if the file is no longer the one that was opened.

        SQLite goes on writing to a deleted file, and all of that would be lost at a restart.
        """
        self._gone = file.identity(self._path) != self._identity
        if self._gone:
            raise StoreDown(f"{self._path} was deleted or replaced: put it back, or restart")
