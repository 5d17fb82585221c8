"""Time passing at logs that nobody has open. The cost follows what is due, not what is stored."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final

from msgspec import structs

from engine.refusal import Refusal
from server.formats.document import DUE, LogSummary
from server.formats.entries import UnreadableLog
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.rooms.room import Room
from server.store.documents import Transaction
from server.store.errors import StoreDown
from server.store.set_aside import DAMAGED, NEWER

CHECK_SECONDS: Final = 0.5
LEASE_MS: Final = 5_000  # if the node that took a log dies, another takes it after this
_AFTER_A_FAULT_MS: Final = 600_000
_LATE_MS: Final = 60_000
_AT_ONCE: Final = 8

logger = logging.getLogger("four_colors")


class Sweeper:
    def __init__(
        self,
        node: Node,
        kind: Kind[Any, Any],
        settle: Callable[[Room[Any, Any]], Awaitable[None]] | None = None,
    ) -> None:
        """`settle` brings a log in step with those that it depends on."""
        self._node, self._kind, self._settle = node, kind, settle
        self._documents, self._now = node.store.documents, node.store.now
        self._started = self._now()

    async def keep_sweeping(self) -> None:
        while True:
            with suppress(StoreDown):
                await self.sweep()
            await asyncio.sleep(CHECK_SECONDS)

    async def sweep(self) -> None:
        now = self._now()
        # What fell due during a stop, or in a jump of the clock, may be about to be deleted.
        late = max(self._started, now - _LATE_MS)
        if await self._documents.lowest(f"{self._kind.name}s-{DUE}", 1, min(late, now)):
            cover = await self._node.store.backups.before_deleting()
            if cover == "elsewhere":  # a failure is no reason to keep a club waiting for its table
                return
        while taken := await self._documents.transact(partial(self._take, now)):
            await asyncio.gather(*(self._look_at(*pair) for pair in taken.items()))

    async def _take(self, now: int, transaction: Transaction) -> dict[str, LogSummary]:
        """Putting off their due time is what keeps every other node away."""
        type, index = self._kind.summary, f"{self._kind.name}s-{DUE}"
        due = await self._documents.next_in(type, index, _AT_ONCE, now)
        found = await transaction.get_all(type, list(due))
        taken = {
            code: structs.replace(summary, due=self._now() + LEASE_MS)
            for code, summary in found.items()
            if summary.due is not None and summary.due <= now
        }
        for code, summary in taken.items():
            transaction.put(code, summary)
        return taken

    async def _look_at(self, code: str, taken: LogSummary) -> None:
        aside, log = self._documents.aside, f"{self._kind.name}'s log"
        try:
            due = await self._catch_up(code)
            aside.discard(log, code)
        except StoreDown:
            return
        except Exception as error:
            if isinstance(error, UnreadableLog):
                aside.add(log, code, NEWER if str(error) == NEWER else DAMAGED)
            else:
                logger.exception("%s failed", self._kind.name)
            due = self._now() + _AFTER_A_FAULT_MS
        # If an entry has stored a newer summary meanwhile, that one stands.
        change = structs.replace(taken, due=due).saved_as(code)
        await self._documents.write(structs.replace(change, was=taken.saved_as(code).body))

    async def _catch_up(self, code: str) -> int | None:
        with suppress(Refusal), self._node.visit(self._kind, code) as room:
            if self._settle:
                await self._settle(room)
            await room.catch_up_with_time()
            if room.state and not room.state.closed:
                due = self._kind.due(room.state, self._now())
                return due and max(due, self._now() + 1)
        return None
