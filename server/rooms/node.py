"""One server process: the rooms that it has open, and what a shared store tells them."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from server.rooms.kind import D, Kind, S
from server.rooms.room import Room
from server.store.base import Store

logger = logging.getLogger("four_colors")


class Node:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room[Any, Any]] = {}
        self.stopping = False
        self.letter_posted: Callable[[str], None] = lambda to: None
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
            self.release(room)

    def release(self, room: Room[Any, Any]) -> None:
        """A log with no socket here needs no memory here."""
        room.holders -= 1
        if not room.holders and not room.recovery.needed:
            room.timer.cancel()
            del self.rooms[room.code]

    def follow_system_clock(self) -> None:
        """Only while no room is open, so that a step of that clock never reaches one."""
        if not self.rooms and not self.store.shared:
            self.store.clock.follow_system()

    def entry_published(self, code: str, entry: bytes) -> None:
        if room := self.rooms.get(code):
            room.receive(entry)

    def nodes_alive(self, live: Collection[str]) -> None:
        for room in self.rooms.values():
            room.recovery.check_nodes(live)

    def connection_lost(self) -> None:
        for room in self.rooms.values():
            room.recovery.schedule()

    def clock_stepped(self) -> None:
        logger.warning("Redis's clock stepped")
        for room in self.rooms.values():
            room.audience.start_over(room.state, self.store.now())  # a welcome tells the time
            room.recovery.schedule(0)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for room in self.rooms.values():
            room.timer.cancel()
