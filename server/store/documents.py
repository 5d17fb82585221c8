"""This module reads and changes documents, in the same way on every store.

`server/formats/document.py` says what documents and indexes are. Each store supplies the few
operations that are abstract here.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Final, TypeVar

import msgspec
from msgspec import structs

from server.formats.document import Change, Document
from server.formats.entries import Versioned
from server.store.errors import StoreDown
from server.store.set_aside import DAMAGED, NEWER, Item, SetAside, Unreadable

T = TypeVar("T")
D = TypeVar("D", bound=Document)

ANY_SCORE: Final = 2**53  # the highest that every store holds exactly
STEP: Final = 200  # documents handled between two turns of the event loop
_DECODING_ERRORS: Final = (msgspec.DecodeError, UnicodeError, RecursionError)
_FORGOTTEN_AFTER_SECONDS: Final = 1800  # work that still waits is tried more often than this


class Documents(ABC):
    """These are all the documents of a store, with their indexes.

    A document that cannot be read is set aside: `get` raises `Unreadable`, lists leave it out, and
    a transaction that has met it cannot change it.
    """

    def __init__(self) -> None:
        self.aside = SetAside()
        # It hears of each `write` and each `Store.delete`. A room tells of what goes with an entry.
        self.on_write: Callable[[tuple[Change, ...]], None] = lambda changes: None
        self._unreadable_types: dict[str, type[Document]] = {}

    @abstractmethod
    async def read(self, kind: str, ids: Sequence[str]) -> list[bytes | None]:
        """Give the stored body for each id, in order, or None where there is no document."""

    @abstractmethod
    async def write(self, *changes: Change) -> bool:
        """Make all of these changes in one step, and say whether they were made.

        If any document is no longer what its change says that it `was`, none is made.
        """

    @abstractmethod
    async def lowest(self, index: str, count: int, up_to: int = ANY_SCORE) -> list[tuple[str, int]]:
        """Give the ids with an index's lowest scores, none above `up_to`, each with its score.

        Equal scores are in the order of their ids.
        """

    @abstractmethod
    async def highest(self, index: str, count: int) -> list[tuple[str, int]]:
        """Give the ids with an index's highest scores, each with its score, the highest first."""

    @abstractmethod
    async def count_above(self, index: str, score: int) -> int:
        """Count the ids in an index whose scores are higher than `score`."""

    @abstractmethod
    def walk(self, index: str) -> AsyncIterator[list[str]]:
        """Yield every id in an index, a few at a time and in no set order. One may come twice."""

    @abstractmethod
    async def size(self, pool: str, source: str) -> int:
        """Count the documents in one source's share of a pool."""

    @abstractmethod
    async def largest_shares(self, pool: str, count: int) -> list[tuple[str, int]]:
        """Give the sources that hold most of a pool, with how much each holds."""

    async def get(self, type: type[D], id: str) -> D | None:
        """Give one document, or None if there is none. Raise `Unreadable` if it cannot be read."""
        (body,) = await self.read(type.kind, [id])
        return self.decode(type, id, body)

    async def get_all(self, type: type[D], ids: Sequence[str]) -> dict[str, D]:
        """Give documents by id, in the order asked for.

        Those that do not exist, or cannot be read, are left out.
        """
        found = {}
        for id, body in zip(ids, await self.read(type.kind, ids), strict=True):
            with suppress(Unreadable):
                if document := self.decode(type, id, body):
                    found[id] = document
        return found

    def decode(self, type: type[D], id: str, body: bytes | None) -> D | None:
        """Turn a stored body into a document, or set it aside and raise `Unreadable`."""
        try:
            document = None if body is None else msgspec.msgpack.decode(body, type=type)
        except _DECODING_ERRORS:
            cause = _cause(type, body or b"")
            self._unreadable_types[type.kind] = type
            self.aside.add(type.kind, id, cause)
            raise Unreadable(type.kind, cause) from None
        self.aside.discard(type.kind, id)
        return document

    async def next_in(
        self, type: type[Document], index: str, count: int, up_to: int = ANY_SCORE
    ) -> dict[str, int]:
        """Give an index's lowest ids and their scores, for a job that works through it.

        What is set aside is passed over, so that it holds up nothing behind it, and is tried again
        now and then. Each id was readable, or had no document, just now.
        """
        passed_over = self.aside.resting(type.kind)
        while True:
            listed = await self.lowest(index, count + len(passed_over), up_to)
            scores = dict([pair for pair in listed if pair[0] not in passed_over][:count])
            await self.get_all(type, list(scores))
            if not (unreadable := scores.keys() & self.aside.ids(type.kind)):
                return scores
            passed_over |= unreadable
            await asyncio.sleep(0)

    async def set_aside(self) -> list[Item]:
        """List all that this node has met and cannot read, and the work that waits for it."""
        for kind, type in list(self._unreadable_types.items()):
            # Another node may have mended or deleted some, which nothing here would read again.
            ids = list(self.aside.ids(kind) - self.aside.resting(kind))
            with suppress(StoreDown):
                await self.get_all(type, ids[:STEP])
        for item in self.aside.items():
            is_old = monotonic() > item.tried_at + _FORGOTTEN_AFTER_SECONDS
            if is_old and item.kind not in self._unreadable_types:
                self.aside.discard(item.kind, item.id)
        return self.aside.items()

    async def top(self, type: type[D], index: str, count: int) -> dict[str, D]:
        """Give the documents with an index's highest scores, the highest first."""
        return await self.get_all(type, [id for id, _ in await self.highest(index, count)])

    async def transact(self, work: Callable[["Transaction"], Awaitable[T]]) -> T:
        """Run `work` in a transaction, commit what it changed, and give its result.

        `work` runs again if a document that it read and changed was changed by someone else
        meanwhile, so it must be safe to repeat.
        """
        while True:
            transaction = Transaction(self)
            result = await work(transaction)
            if await transaction.commit():
                return result

    async def update(self, type: type[D], id: str, change: Callable[[D | None], D]) -> D:
        """Replace one document with what `change` makes of it, and give the new one.

        `change` gets None if there is no document yet, and may be called more than once.
        """

        async def work(transaction: Transaction) -> D:
            changed = change(await transaction.get(type, id))
            transaction.put(id, changed)
            return changed

        return await self.transact(work)


class Transaction:
    """This gathers changes to documents, and then writes all of them or none.

    It takes no lock. The commit fails if a document that was read and then changed here has been
    changed elsewhere. One that was only read is not checked, and a read does not see this
    transaction's own changes.
    """

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._read: dict[tuple[str, str], bytes | None] = {}
        self._changes: dict[tuple[str, str], Change] = {}
        self._unreadable: dict[tuple[str, str], str] = {}

    async def get(self, type: type[D], id: str) -> D | None:
        found = await self.get_all(type, [id])
        self._check_readable(type.kind, id)
        return found.get(id)

    async def get_all(self, type: type[D], ids: Sequence[str]) -> dict[str, D]:
        bodies = await self._documents.read(type.kind, ids)
        self._read |= {(type.kind, id): body for id, body in zip(ids, bodies, strict=True)}
        found = {}
        for id, body in zip(ids, bodies, strict=True):
            try:
                if document := self._documents.decode(type, id, body):
                    found[id] = document
            except Unreadable as error:
                self._unreadable[type.kind, id] = error.cause
        return found

    def is_unreadable(self, type: type[Document], id: str) -> bool:
        """Say if this transaction has left the document out because it could not be read."""
        return (type.kind, id) in self._unreadable

    def _check_readable(self, kind: str, id: str) -> None:
        if cause := self._unreadable.get((kind, id)):
            raise Unreadable(kind, cause)

    def put(self, id: str, document: Document) -> None:
        self._check_readable(document.kind, id)
        self._changes[document.kind, id] = document.saved_as(id)

    def delete(self, type: type[Document], id: str) -> None:
        self._check_readable(type.kind, id)
        self._changes[type.kind, id] = type.deleted(id)

    async def commit(self) -> bool:
        """Write the changes that make a difference. Say False if someone else got there first."""
        read = self._read
        changes = [
            structs.replace(change, was=read[key]) if key in read else change
            for key, change in self._changes.items()
            if key not in read or read[key] != change.body
        ]
        return not changes or await self._documents.write(*changes)


def _cause(type: type[Document], body: bytes) -> str:
    """Say whether a body that cannot be decoded is damaged, or from a newer version.

    The decoder's own words are not used, because they can repeat what a player typed.
    """
    with suppress(*_DECODING_ERRORS):
        known = type.__struct_config__.tag
        if isinstance(known, int) and msgspec.msgpack.decode(body, type=Versioned).v > known:
            return NEWER
    return DAMAGED
