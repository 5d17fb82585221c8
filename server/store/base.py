"""What the server asks of a store. To a store, a log entry is only bytes."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Set
from itertools import count
from typing import Final, Protocol

from msgspec import Struct

from server.codes import new_id
from server.entries import Letter
from server.store.clock import Clock
from server.store.health import Health
from server.store.queue import Queue
from server.store.records import Records
from server.table.record import RoundRecord

LETTERS_AT_ONCE: Final = 100


class Write(Struct, frozen=True, gc=False):
    code: str
    seq: int
    id: str
    after: str  # the id that entry `seq - 1` must have
    at: int
    entry: bytes
    checkpoint: bool = False  # earlier entries go
    last: bool = False  # the whole log goes
    tell: tuple[str, ...] = ()  # the other nodes that have this table open
    record: RoundRecord | None = None  # kept if and only if the entry is
    letter: Letter | None = None  # likewise
    shelf: str = "table"  # or "club": each is counted and expires apart


class Listener(Protocol):
    """What a shared store has to tell its node."""

    def entry_published(self, code: str, entry: bytes) -> None: ...
    def nodes_alive(self, live: Collection[str]) -> None: ...
    def connection_lost(self) -> None: ...
    def clock_stepped(self) -> None: ...


class Store(ABC):
    records: Records
    shared = False  # other nodes write to it too

    def __init__(self) -> None:
        self.node = new_id()  # this process, since it started
        self.clock = Clock()
        self.now = self.clock.now
        self.health = Health(self.probe)
        self._entries = count()
        self._queue = Queue()

    def new_id(self) -> str:
        return f"{self.node}.{next(self._entries)}"

    def listen(self, listener: Listener) -> None:  # noqa: B027 - only a shared store has news
        pass

    async def probe(self) -> None:  # noqa: B027 - memory cannot fail
        """Raise `StoreDown` unless a move could be saved now."""

    async def dead_among(self, nodes: Set[str]) -> Set[str]:
        return nodes - {self.node}

    async def place(self, player: str, fresh: str, refused: str, wait: int) -> tuple[str, bool]:
        """The open table that this player was last sent to, unless that has `refused` them.

        Otherwise the one that is filling, or after four players or `wait` ms the `fresh` one.
        Also says whether they were placed within the last `wait` ms, so it may not exist yet.
        """
        return self._queue.place(player, fresh, refused, self.now(), wait)

    @abstractmethod
    async def append(self, write: Write) -> bool:
        """Add an entry if the log ends where the writer thinks it does, and say if it did."""

    @abstractmethod
    async def read(self, code: str, start: int = 0) -> list[bytes]:
        """The entries still kept, from number `start` on."""

    @abstractmethod
    async def mail(self, code: str) -> list[tuple[int, bytes]]:
        """The oldest letters that wait for this log. Their numbers only ever rise."""

    @abstractmethod
    async def discard_mail(self, code: str, up_to: int) -> None: ...

    @abstractmethod
    async def expire(self, before: int, shelf: str = "table") -> None:
        """Delete the logs whose last entry is older than `before`, with their mail."""

    @abstractmethod
    async def count(self, shelf: str = "table") -> int: ...

    @abstractmethod
    async def close(self) -> None: ...
