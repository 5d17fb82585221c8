"""One log that is open on this node. Every decision takes the one path in `commit`."""

from __future__ import annotations

import asyncio
import logging
import weakref
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Generic

from engine.refusal import Refusal
from server.process import metrics
from server.rooms.audience import Audience
from server.rooms.guest import Guest
from server.rooms.kind import D, Kind, S
from server.rooms.recovery import Recovery
from server.rooms.replica import Change, Replica
from server.rooms.timer import Timer, is_from_the_future
from server.store.errors import StoreDown

if TYPE_CHECKING:
    from server.rooms.node import Node

logger = logging.getLogger("four_colors")


class Room(Generic[S, D]):
    def __init__(self, code: str, kind: Kind[S, D], node: Node) -> None:
        self.code, self.kind, self.node, self.store = code, kind, node, node.store
        self.holders = 0  # sockets and jobs; the node keeps the room while there are any
        self.audience = Audience(code, kind.views)
        # With no cycle, a room that is let go frees its state at once.
        self.timer, self.recovery = Timer(weakref.proxy(self)), Recovery(weakref.proxy(self))
        self._replica = Replica(code, kind.name, kind.log, node.store)
        self._queue = asyncio.Lock()  # first come, first served

    @property
    def state(self) -> S | None:
        return self._replica.state

    async def submit(self, decision: Callable[[D], None]) -> None:
        async with self._queue:
            if self.recovery.needed or self._replica.state is None:
                await self.recovery.run()
            await self.commit(decision)

    async def commit(self, decision: Callable[[D], None]) -> None:
        """Decide, store, show. If another node got there first, catch up and decide again."""
        while True:
            draft = self._new_draft()
            try:
                decision(draft)
            except Refusal:
                # A refusal appends nothing, so nothing else would reveal a lagging copy.
                if self.store.shared and await self.catch_up():
                    continue
                raise
            if not draft.facts:
                return
            if change := await self._append(draft):
                self._show(change)
                return
            if not await self.catch_up():
                raise StoreDown("the store refused an entry that follows its own log")

    def _new_draft(self) -> D:
        state, now, name = self._replica.state, self.store.now(), self.kind.name
        if state is None or state.closed:
            raise Refusal(f"no_{name}", f"There is no {name} with that code. It may have closed.")
        if not is_from_the_future(state, now):
            return self.kind.draft(state, max(now, state.at))
        draft = self.kind.draft(state, now)
        self.kind.restart_clocks(draft)
        return draft

    async def _append(self, draft: D) -> Change[S] | None:
        letter = self.kind.letter(draft)
        try:
            change = await self._replica.append(draft, self.kind.record(draft), letter)
        except StoreDown:
            self.recovery.schedule()
            raise
        if change:
            metrics.MOVES.inc(self.kind.count_moves(draft))
            if letter:
                self.node.letter_posted(letter.to)
            if draft.state.closed:
                logger.info("%s closed", self.kind.name, extra={self.kind.name: draft.state.id})
        return change

    def _show(self, change: Change[S]) -> None:
        before, after, audience = change.before, change.after, self.audience
        if before is None or after is None:
            audience.start_over(after, self.store.now())
        else:
            if after.closed or not self.kind.views.same_people(before, after):
                audience.see_out(after, change.facts)
                self.recovery.check_presence(after)
            audience.show(before, after, change.facts)
        self.timer.set()

    async def catch_up(self) -> bool:
        """Say if anything had been missed."""
        changes = await self._replica.catch_up()
        for change in changes:
            self._show(change)
        return bool(changes)

    def receive(self, entry: bytes) -> None:
        async def follow() -> None:
            for change in await self._replica.receive(entry):
                self._show(change)

        self.run_soon(follow)

    async def create(
        self, state: S, decision: Callable[[D], None], guest: Guest | None = None
    ) -> bool:
        """False if the code is taken."""
        async with self._queue:
            if self.state:
                return False
            draft = self.kind.draft(state, self.store.now())
            decision(draft)
            created = await self._append(draft) is not None
            if created and guest:
                self._welcome(guest)
            return created

    async def admit(self, guest: Guest, decision: Callable[[D], None]) -> None:
        async with self._queue:
            await self.recovery.run()
            await self.commit(decision)
            self._welcome(guest)

    def _welcome(self, guest: Guest) -> None:
        assert self.state
        self.holders += 1  # until it parts
        self.audience.admit(guest, self.state, self.store.now())
        self.timer.set()

    async def part(self, guest: Guest) -> None:
        def mark_away(draft: D) -> None:
            node, here = self.store.node, self.audience.players
            self.kind.mark_away(draft, lambda player, at: at == node and player not in here)

        self.audience.drop(guest)
        await self._run_and_release(lambda: self.commit(mark_away))

    def run_soon(self, job: Callable[[], Awaitable[object]]) -> None:
        """Queue work that no client is waiting for."""
        self.holders += 1
        self.node.spawn(self._run_and_release(job))

    async def _run_and_release(self, job: Callable[[], Awaitable[object]]) -> None:
        if self.audience.guests:
            await self.audience.guests[0].turn()
        async with self._queue:
            await self.recovery.attempt(job)
        self.node.release(self)
