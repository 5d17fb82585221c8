"""One server process: the rooms that it has open, and what a shared store tells them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, Final

from server.formats.document import Change
from server.formats.entries import Mail
from server.rooms.kind import D, Kind, S
from server.rooms.room import Room
from server.store.base import Store

RESTART_SECONDS: Final = 1

logger = logging.getLogger("four_colors")


class Node:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room[Any, Any]] = {}
        self.stopping = False
        self.mail_sent: Callable[[str], None] = lambda to: None
        self.documents_saved: list[Callable[[tuple[Change, ...]], None]] = []
        self._tasks: set[asyncio.Task[None]] = set()
        store.listen(self)

    @contextmanager
    def visit(self, kind: Kind[S, D], code: str) -> Iterator[Room[S, D]]:
        self.follow_system_clock()
        room = self.rooms.get(code) or self.rooms.setdefault(code, Room(code, kind, self))
        room.holders += 1
        try:
            yield room
        finally:
            self.release(code)

    def release(self, code: str) -> None:
        """A log with no socket here needs no memory here."""
        room = self.rooms[code]
        room.holders -= 1
        if not room.holders and not room.recovery.needed:
            room.timer.cancel()
            del self.rooms[code]

    def stored(self, documents: tuple[Change, ...], mail: Mail | None) -> None:
        for listener in self.documents_saved:
            listener(documents)
        if mail:
            self.mail_sent(mail.to)

    def follow_system_clock(self) -> None:
        """Only while no room is open, so that a step of that clock never reaches one."""
        if not self.rooms and not self.store.shared:
            self.store.clock.follow_system()

    def entry_published(self, code: str, entry: bytes) -> None:
        if room := self.rooms.get(code):
            room.receive(entry)

    def nodes_alive(self, live: Collection[str]) -> None:
        for room in self.rooms.values():
            room.check_nodes(live)

    def connection_lost(self) -> None:
        for room in self.rooms.values():
            room.recover_in()

    def clock_stepped(self) -> None:
        logger.warning("Redis's clock stepped")
        for room in self.rooms.values():
            room.audience.start_over(room.state, self.store.now())  # a welcome tells the time
            room.recover_in(0)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def keep_running(self, loop: Callable[[], Awaitable[None]]) -> None:
        """Run a background loop until it returns. If it raises, it is started again."""

        async def run() -> None:
            while True:
                try:
                    return await loop()
                except Exception:
                    logger.exception("a background loop failed, and starts again")
                await asyncio.sleep(RESTART_SECONDS)

        self.spawn(run())

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for room in self.rooms.values():
            room.timer.cancel()
