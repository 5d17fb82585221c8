"""This job lets time pass at the tables and clubs that nobody has open.

A room's timer runs only while a socket is there. So a log's summary stores when the log is next
due, and this job opens it then. The cost follows what is due, and not what is stored.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final

from msgspec import structs

from engine.refusal import Refusal
from server.formats.document import DUE, Change, LogSummary
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.rooms.room import Room
from server.rooms.worker import Job
from server.store.documents import Transaction
from server.store.errors import StoreDown

LEASE_MS: Final = 5_000  # if the node that took a log dies, another takes it after this
_AFTER_A_FAULT_MS: Final = 600_000
_LATE_MS: Final = 60_000


class OpenDueLogs(Job):
    """This job opens each log of one kind when it is due, and meets its deadlines."""

    index: str
    check_seconds = 0.5
    at_once = 8

    def __init__(
        self,
        node: Node,
        kind: Kind[Any, Any],
        settle: Callable[[Room[Any, Any]], Awaitable[None]] | None = None,
    ) -> None:
        """`settle` brings a log in step with those that it depends on."""
        super().__init__()
        self.name, self.index = f"{kind.name}'s log", f"{kind.name}s-{DUE}"
        self._node, self._kind, self._settle = node, kind, settle
        self._store, self._documents = node.store, node.store.documents
        self._started = self._store.now()

    def notice(self, change: Change) -> None:
        if (due := change.indexes.get(self.index)) is not None:
            self.wake((due - self._store.now()) / 1000)

    async def take(self) -> list[str]:
        now, earliest = self._store.now(), await self._earliest()
        if earliest is None:
            return []
        if earliest > now:
            self.wake((earliest - now) / 1000)
            return []
        # What fell due during a stop, or in a jump of the clock, may be about to be deleted, so a
        # back-up comes first. One that fails is no reason to keep a club waiting for its table.
        is_late = earliest <= max(self._started, now - _LATE_MS)
        if is_late and await self._store.backups.before_deleting() == "elsewhere":
            taken = []
        else:
            taken = await self._documents.transact(partial(self._lease, now))
        self.wake(0 if taken else self.check_seconds)
        return taken

    async def do(self, code: str) -> None:
        if not (summary := await self._documents.get(self._kind.summary, code)):
            return
        try:
            due = await self._catch_up(code)
        except StoreDown:
            raise
        except Exception:
            # The worker tries it again. Without this, every node would take it at each lease's end.
            if summary.due is not None and summary.due <= self._store.now() + LEASE_MS:
                await self._set_due(code, summary, self._store.now() + _AFTER_A_FAULT_MS)
            raise
        await self._set_due(code, summary, due)

    async def _earliest(self) -> int | None:
        """Give the time at which the next log is due, passing over unreadable summaries."""
        resting = self._documents.aside.resting(self._kind.summary.kind)
        listed = await self._documents.lowest(self.index, 1 + len(resting))
        return next((due for code, due in listed if code not in resting), None)

    async def _lease(self, now: int, transaction: Transaction) -> list[str]:
        """Put off the due time of a few logs that are due, which keeps every other node away."""
        due = await self._documents.next_in(self._kind.summary, self.index, self.at_once, now)
        taken = []
        for code, summary in (await transaction.get_all(self._kind.summary, list(due))).items():
            if summary.due is not None and summary.due <= now:
                transaction.put(code, structs.replace(summary, due=self._store.now() + LEASE_MS))
                taken.append(code)
        return taken

    async def _catch_up(self, code: str) -> int | None:
        """Meet the log's deadlines that have come, and give the time at which it is next due."""
        with suppress(Refusal), self._node.visit(self._kind, code) as room:
            if self._settle:
                await self._settle(room)
            await room.catch_up_with_time()
            if room.state and not room.state.closed:
                due = self._kind.due(room.state, self._store.now())
                return due and max(due, self._store.now() + 1)
        return None

    async def _set_due(self, code: str, summary: LogSummary, due: int | None) -> None:
        """Store a log's due time, unless an entry has stored a newer summary meanwhile."""
        change = structs.replace(summary, due=due).saved_as(code)
        await self._documents.write(structs.replace(change, was=summary.saved_as(code).body))
