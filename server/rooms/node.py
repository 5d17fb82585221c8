"""One server process: the rooms that it has open, and its housekeeping."""

import asyncio
import logging
from collections.abc import Collection, Coroutine, Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import Any, Final

from engine.refusal import Refusal
from engine.rules import Rules
from protocol import commands as c
from server import codes
from server.rooms.guest import Guest
from server.rooms.room import Room
from server.settings import Settings
from server.store.base import Store
from server.store.errors import StoreDown
from server.table import commands, moving, presence
from server.table.draft import Draft, House
from server.table.state import Table

SOCKETS_A_PLAYER: Final = 16
PROBE_SECONDS: Final = 0.5

logger = logging.getLogger("four_colors")


class Node:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.house = House(settings.timing, Random(), codes.new_seed, settings.max_watchers)
        self.rooms: dict[str, Room] = {}
        self.stopping = False
        self._tasks: set[asyncio.Task[None]] = set()
        store.listen(self)

    async def create(self, guest: Guest, command: c.Create) -> Room:
        if await self.store.count_tables() >= self.settings.max_tables:
            raise Refusal("server_full", "This server has as many tables as it can hold.")
        table = Table(codes.new_id(), command.rules or Rules())
        with self._visit(codes.new_code()) as room:
            await room.open(
                guest, table, lambda d: commands.create(d, guest.player, self.store.node, command)
            )
        logger.info("table opened", extra={"table": table.id})
        return room

    async def join(self, guest: Guest, command: c.Join, *, only_return: bool) -> Room:
        def decision(draft: Draft) -> None:
            if (
                sum(other.player == guest.player for other in room.audience.guests)
                >= SOCKETS_A_PLAYER
            ):
                raise Refusal("too_many_sockets", "This seat is open in too many tabs.")
            if command.move_code is not None and not only_return:
                typed = codes.read_code(command.move_code, codes.MOVE_CODE_LENGTH)
                moving.claim(draft, guest.player, codes.hashed(typed or ""))
            if (command.resume or only_return) and not draft.table.has(guest.player):
                raise Refusal("no_seat", "You have no seat at that table.")
            watch = bool(command.watch)
            presence.join(draft, guest.player, self.store.node, command.name, watch=watch)

        code = codes.read_code(command.table)
        if not code:
            raise Refusal("no_table", "That is not a table code. Check it for a slip.")
        with self._visit(code) as room:
            await room.admit(guest, decision)
        return room

    def heard(self, code: str, entry: bytes) -> None:
        if room := self.rooms.get(code):
            room.hear(entry)

    def roll_call(self, live: Collection[str]) -> None:
        for room in self.rooms.values():
            room.roll_call(live)

    def lost_touch(self) -> None:
        for room in self.rooms.values():
            room.doubt()

    def clock_stepped(self) -> None:
        logger.warning("Redis's clock stepped")
        for room in self.rooms.values():
            room.audience.start_over(room.table, self.store.now())  # a welcome tells the time
            room.doubt(0)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def release(self, room: Room) -> None:
        """A table with no socket here needs no memory here."""
        room.holders -= 1
        if not room.holders and not room.in_doubt:
            room.cancel_timer()
            del self.rooms[room.code]

    async def sweep(self) -> None:
        store, settings, unused = self.store, self.settings, self.house.timing.unused
        earlier = store.now()
        while True:
            self._follow_system_clock()
            # If the clock has just stepped forward, tables in play have yet to catch up with it.
            now = store.now()
            with suppress(StoreDown):
                await store.expire(min(earlier, now) - unused)
                await store.records.expire(now)
                await store.records.trim(settings.max_players, settings.max_replays)
            earlier = now
            await asyncio.sleep(min(60, unused / 4000))

    async def watch_store(self) -> None:
        while True:
            await asyncio.sleep(PROBE_SECONDS)
            if self.store.health.cause:
                await self.store.health.check()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for room in self.rooms.values():
            room.cancel_timer()

    def _follow_system_clock(self) -> None:
        """Only while no table is open, so that a step of that clock never reaches one."""
        if not self.rooms and not self.store.shared:
            self.store.clock.follow_system()

    @contextmanager
    def _visit(self, code: str) -> Iterator[Room]:
        self._follow_system_clock()
        room = self.rooms.get(code) or self.rooms.setdefault(code, Room(code, self))
        room.holders += 1
        try:
            yield room
        finally:
            self.release(room)
