"""A node is one server process: it holds the open rooms and every background task."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, Final

from server.formats.document import Change
from server.formats.entries import Mail
from server.rooms.kind import D, Kind, S
from server.rooms.news import News
from server.rooms.room import Room
from server.store.base import Store

RESTART_SECONDS: Final = 1
_CLOCK_STEP_MS: Final = 500  # a smaller correction makes nothing noticeably late
_WORTH_A_RECOVERY_MS: Final = 60_000  # a smaller one waits until no room is open

logger = logging.getLogger("four_colors")


class Node:
    """This opens and releases rooms, passes on what the store tells it, and owns all tasks."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room[Any, Any]] = {}
        self.stopping = False
        self.news = News()
        # These are how background jobs hear that they have work.
        self.on_stored: Callable[[tuple[Change, ...]], None] = lambda documents: None
        self.on_mail: Callable[[str], None] = lambda to: None
        self.on_unheard_work: Callable[[], None] = lambda: None
        self._tasks: set[asyncio.Task[None]] = set()
        store.listen(self)
        store.documents.on_write = self.stored

    @contextmanager
    def visit(self, kind: Kind[S, D], code: str) -> Iterator[Room[S, D]]:
        """Hold this code's room open for the length of a block. Its log is read on first use."""
        self.follow_system_clock()
        if not (room := self.rooms.get(code)):
            room = self.rooms[code] = Room(code, kind, self)
            self.store.activity.begin()
        room.holders += 1
        try:
            yield room
        finally:
            self.release(code)

    def release(self, code: str) -> None:
        """Give up one hold on a room. The last one frees it, unless it has yet to recover."""
        room = self.rooms[code]
        room.holders -= 1
        if not room.holders and not room.recovery.needed:
            room.timer.cancel()
            del self.rooms[code]
            self.store.activity.end()

    def stored(self, documents: tuple[Change, ...], mail: Mail | None = None) -> None:
        """Tell the background jobs, and whoever watches, what this node has just written."""
        self.news.stored(documents)
        self.on_stored(documents)
        if mail:
            self.on_mail(mail.to)

    def follow_system_clock(self) -> None:
        """Set a lone node's clock by the system's, unless that would disturb a game.

        Its own stands still while the computer sleeps, and a screen can be left open for weeks.
        """
        if self.store.shared:
            return
        step = abs(time.time_ns() // 1_000_000 - self.store.clock.now())
        if self.rooms and (step < _WORTH_A_RECOVERY_MS or self._has_a_game_in_play()):
            return
        self.store.clock.follow_system()
        if step > _CLOCK_STEP_MS:
            self._follow_step()

    def _has_a_game_in_play(self) -> bool:
        return any(room.state and room.kind.is_in_play(room.state) for room in self.rooms.values())

    def entry_published(self, code: str, entry: bytes) -> None:
        if room := self.rooms.get(code):
            room.receive(entry)

    def documents_published(self, changes: tuple[Change, ...]) -> None:
        self.news.stored(changes)

    def nodes_alive(self, live: Collection[str]) -> None:
        self.news.nodes_alive(live)
        for room in self.rooms.values():
            room.check_nodes(live)

    def look_for_work(self) -> None:
        """Have every job check for work that woke nobody, or that a step of the clock made due."""
        self.on_unheard_work()

    def connection_lost(self) -> None:
        self.news.missed()
        for room in self.rooms.values():
            room.recover_in()

    def clock_stepped(self) -> None:
        logger.warning("Redis's clock stepped")
        self._follow_step()

    def _follow_step(self) -> None:
        self.look_for_work()
        for room in self.rooms.values():
            room.audience.start_over(room.state, self.store.now())  # a welcome tells the time
            room.recover_in(0)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run work in a task that is cancelled when the node stops."""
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
        """Cancel every task and every room's timer."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for room in self.rooms.values():
            room.timer.cancel()
