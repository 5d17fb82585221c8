"""Reading and changing documents. A store supplies the few operations that are abstract here."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Final, TypeVar

import msgspec
from msgspec import structs

from server.documents import Change, Document

T = TypeVar("T")
D = TypeVar("D", bound=Document)

ANY_SCORE: Final = 2**53  # the highest that every store holds exactly
STEP: Final = 200  # documents handled between two turns of the event loop


class Documents(ABC):
    @abstractmethod
    async def read(self, kind: str, ids: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    async def write(self, *changes: Change) -> bool:
        """All of them, once. If any document is not what it `was`, none, and the answer is no."""

    @abstractmethod
    async def lowest(self, index: str, count: int, up_to: int = ANY_SCORE) -> list[tuple[str, int]]:
        """Ids with their scores. Equal scores are in the order of their ids."""

    @abstractmethod
    async def highest(self, index: str, count: int) -> list[tuple[str, int]]: ...

    @abstractmethod
    async def count_above(self, index: str, score: int) -> int: ...

    @abstractmethod
    def walk(self, index: str) -> AsyncIterator[list[str]]:
        """Every id, a few at a time and in no set order. One may come twice."""

    @abstractmethod
    async def size(self, pool: str, source: str) -> int: ...

    @abstractmethod
    async def largest_shares(self, pool: str, count: int) -> list[tuple[str, int]]:
        """The sources that hold most of a pool, with how much each holds."""

    async def get(self, type: type[D], id: str) -> D | None:
        return (await self.get_all(type, [id])).get(id)

    async def get_all(self, type: type[D], ids: Sequence[str]) -> dict[str, D]:
        """In the order asked for. Those that do not exist are left out."""
        return _decoded(type, ids, await self.read(type.kind, ids))

    async def top(self, type: type[D], index: str, count: int) -> dict[str, D]:
        return await self.get_all(type, [id for id, _ in await self.highest(index, count)])

    async def transact(self, work: Callable[["Transaction"], Awaitable[T]]) -> T:
        """`work` runs again if a document that it changes was changed by someone else meanwhile."""
        while True:
            transaction = Transaction(self)
            result = await work(transaction)
            if await transaction.commit():
                return result

    async def update(self, type: type[D], id: str, change: Callable[[D | None], D]) -> D:
        async def work(transaction: Transaction) -> D:
            changed = change(await transaction.get(type, id))
            transaction.put(id, changed)
            return changed

        return await self.transact(work)


class Transaction:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._read: dict[tuple[str, str], bytes | None] = {}
        self._changes: dict[tuple[str, str], Change] = {}

    async def get(self, type: type[D], id: str) -> D | None:
        return (await self.get_all(type, [id])).get(id)

    async def get_all(self, type: type[D], ids: Sequence[str]) -> dict[str, D]:
        bodies = await self._documents.read(type.kind, ids)
        self._read |= {(type.kind, id): body for id, body in zip(ids, bodies, strict=True)}
        return _decoded(type, ids, bodies)

    def put(self, id: str, document: Document) -> None:
        self._changes[document.kind, id] = document.saved_as(id)

    def delete(self, type: type[Document], id: str) -> None:
        self._changes[type.kind, id] = type.deleted(id)

    async def commit(self) -> bool:
        read = self._read
        changes = [
            structs.replace(change, was=read[key]) if key in read else change
            for key, change in self._changes.items()
            if key not in read or read[key] != change.body
        ]
        return not changes or await self._documents.write(*changes)


def _decoded(type: type[D], ids: Sequence[str], bodies: Sequence[bytes | None]) -> dict[str, D]:
    pairs = zip(ids, bodies, strict=True)
    return {id: msgspec.msgpack.decode(body, type=type) for id, body in pairs if body}
