"""A replica is this node's copy of one log's state, which it keeps in step with the store."""

from time import perf_counter
from typing import Any, Generic

from msgspec import Struct

from engine.refusal import Refusal
from server.formats.document import Change
from server.formats.entries import Entry, LogFormat, Mail, UnreadableLog
from server.game.roster.draft import Draft
from server.process import metrics
from server.rooms.kind import S
from server.store import meter
from server.store.base import Store, Write


class Update(Struct, Generic[S], frozen=True, gc=False):
    """This is one change of a replica's state, for the room to show.

    With no `before`, the state is new or was read afresh. With no `after`, the log is gone.
    """

    before: S | None
    after: S | None
    facts: tuple[Any, ...] = ()


class Replica(Generic[S]):
    """This appends to one log, and follows what other nodes have appended to it."""

    __slots__ = ("_code", "_id", "_log", "_seq", "_store", "state")

    def __init__(self, code: str, log: LogFormat[S, Any], store: Store) -> None:
        self.state: S | None = None
        self._code, self._log, self._store = code, log, store
        self._seq, self._id = 0, ""

    async def append(
        self, draft: Draft[S], changes: tuple[Change, ...], mail: Mail | None
    ) -> Update[S] | None:
        """Store a draft's facts as the next entry. Give None if another node appended first."""
        store, state, facts = self._store, draft.state, tuple(draft.facts)
        entry = self._log.new_entry(
            self._seq + 1, store.new_id(), self._id, draft.now, facts, state
        )
        write = Write(
            self._code,
            entry.seq,
            entry.id,
            entry.after,
            entry.at,
            self._log.encode(entry),
            checkpoint=entry.checkpoint is not None,
            last=state.closed,
            tell=tuple(self.state.nodes - {store.node}) if self.state and store.shared else (),
            documents=changes,
            mail=mail,
        )
        meter.charge(changes, len(write.entry) + len(mail.body if mail else b""))
        started = perf_counter()
        stored = await store.append(write)
        metrics.STORE_SECONDS.observe(perf_counter() - started)
        return self._advance(entry, state) if stored else None

    async def receive(self, stored: bytes) -> list[Update[S]]:
        """Follow an entry that another node has published. Unless it fits exactly, read the log."""
        entry = self._log.decode(stored)
        if self.state and entry.after == self._id:
            return [self._follow(entry)]
        return [] if entry.id == self._id else await self.catch_up()

    async def catch_up(self) -> list[Update[S]]:
        """Read what this copy has missed."""
        entries, had_one = await self._read(self._seq), self.state is not None
        if had_one and entries and self._id in (entries[0].id, entries[0].after):
            missed = entries[1:] if entries[0].id == self._id else entries
            return [self._follow(entry) for entry in missed]
        if had_one:  # a checkpoint has passed this copy by, or the store lost its tail
            entries = await self._read(0)
        self.state = self._log.load(entries) if entries else None
        self._seq, self._id = (entries[-1].seq, entries[-1].id) if entries else (0, "")
        return [Update(None, self.state)] if had_one or entries else []

    async def _read(self, start: int) -> list[Entry[S, Any]]:
        return [self._log.decode(stored) for stored in await self._store.read(self._code, start)]

    def _follow(self, entry: Entry[S, Any]) -> Update[S]:
        return self._advance(entry, self._log.follow(self.state, entry))

    def _advance(self, entry: Entry[S, Any], state: S) -> Update[S]:
        before, self.state = self.state, state
        self._seq, self._id = entry.seq, entry.id
        return Update(before, state, entry.facts)


async def read_only(code: str, log: LogFormat[S, Any], store: Store) -> S | None:
    """Give an open table's or club's state, without opening its room, which could write to it."""
    copy = Replica(code, log, store)
    try:
        await copy.catch_up()
    except UnreadableLog:
        raise Refusal("unreadable", "That table or club cannot be read by this server.") from None
    return copy.state if copy.state and not copy.state.closed else None
