"""This node's copy of one table, kept in step with the table's log."""

from collections.abc import Callable
from time import perf_counter

from server.process import metrics
from server.store.base import Store, Write
from server.table import log
from server.table.draft import Draft
from server.table.facts import Fact
from server.table.record import outcome
from server.table.state import Table


class Replica:
    __slots__ = ("_code", "_id", "_on_entry", "_on_reload", "_seq", "_store", "table")

    def __init__(
        self,
        code: str,
        store: Store,
        on_entry: Callable[[Table | None, Table, tuple[Fact, ...]], None],
        on_reload: Callable[[Table | None], None],
    ) -> None:
        self.table: Table | None = None
        self._code = code
        self._store = store
        self._seq, self._id = 0, ""
        self._on_entry = on_entry
        self._on_reload = on_reload

    async def append(self, draft: Draft) -> bool:
        """False if another node appended first."""
        store, table = self._store, draft.table
        entry = log.new_entry(self._seq + 1, store.new_id(), self._id, table, tuple(draft.facts))
        scored = self.table and table.result is not self.table.result
        write = Write(
            self._code,
            entry.seq,
            entry.id,
            entry.after,
            entry.at,
            log.encode(entry),
            checkpoint=entry.checkpoint is not None,
            last=table.closed,
            tell=tuple(self.table.nodes - {store.node}) if self.table and store.shared else (),
            outcome=outcome(table, draft.house.timing.replay) if scored else None,
        )
        started = perf_counter()
        stored = await store.append(write)
        metrics.STORE_SECONDS.observe(perf_counter() - started)
        if stored:
            self._advance(entry, table)
        return stored

    async def hear(self, stored: bytes) -> None:
        """Another node's entry. It is only a hint: unless it fits exactly, the log decides."""
        entry = log.decode(stored)
        if self.table and entry.after == self._id:
            self._advance(entry, log.follow(self.table, entry))
        elif entry.id != self._id:
            await self.catch_up()

    async def catch_up(self) -> bool:
        """Read what this copy has missed, and say if there was anything."""
        entries = await self._read(self._seq)
        if self.table and entries and self._id in (entries[0].id, entries[0].after):
            missed = entries[1:] if entries[0].id == self._id else entries
            for entry in missed:
                self._advance(entry, log.follow(self.table, entry))
            return bool(missed)
        had_one = self.table is not None
        if had_one:  # a checkpoint has passed this copy by, or the store lost its tail
            entries = await self._read(0)
        self.table = log.load(entries) if entries else None
        self._seq, self._id = (entries[-1].seq, entries[-1].id) if entries else (0, "")
        self._on_reload(self.table)
        return had_one or bool(entries)

    async def _read(self, start: int) -> list[log.Entry]:
        return [log.decode(stored) for stored in await self._store.read(self._code, start)]

    def _advance(self, entry: log.Entry, table: Table) -> None:
        before, self.table = self.table, table
        self._seq, self._id = entry.seq, entry.id
        self._on_entry(before, table, entry.facts)
