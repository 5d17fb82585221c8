"""This is what the server asks of any store. To a store, a log entry is only bytes."""

import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Collection, Set
from itertools import count
from typing import Final, Literal, Protocol, TypeAlias

from msgspec import Struct

from server.codes import new_id
from server.formats.document import Change
from server.formats.entries import Mail
from server.process.activity import Activity
from server.store.backups import Backups
from server.store.clock import Clock
from server.store.documents import Documents
from server.store.health import Health

Topic: TypeAlias = Literal["orders", "samples"]

POSTS_KEPT: Final[dict[Topic, int]] = {"orders": 200, "samples": 600}
MAIL_AT_ONCE: Final = 100
REST_SECONDS: Final = 1800  # how seldom a resting node does its regular work on a shared store
PURGE_SECONDS: Final = 86_400  # between two rewrites of a store's files


class Write(Struct, frozen=True, gc=False):
    """This is one entry to add to the log `code`, with all that is stored in the same step."""

    code: str
    seq: int
    id: str
    after: str  # the id that entry `seq - 1` must have
    at: int
    entry: bytes
    checkpoint: bool = False  # earlier entries go
    last: bool = False  # the whole log goes
    tell: tuple[str, ...] = ()  # the other nodes that have this log open
    documents: tuple[Change, ...] = ()  # kept if and only if the entry is
    mail: Mail | None = None  # likewise


class Listener(Protocol):
    """A node implements this to hear the store's news."""

    def entry_published(self, code: str, entry: bytes) -> None:
        """Another node has added this entry to a log that is open here."""

    def documents_published(self, changes: tuple[Change, ...]) -> None:
        """Another node has made these changes. The body of a saved document comes empty.

        Those that were made while the connection was lost are never told.
        """

    def nodes_alive(self, live: Collection[str]) -> None:
        """These are the nodes that hold a lease now. Any other has died or stopped."""

    def look_for_work(self) -> None:
        """This node has woken, or another has left, so work may wait of which it has not heard."""

    def clock_stepped(self) -> None:
        """The store's clock has jumped, so timers that were set by it are wrong."""

    def connection_lost(self) -> None:
        """The store was out of reach, or has paused. Nobody may lose a turn to that."""


class Store(ABC):
    """A store keeps logs, the mail between them, documents, and short lists of posts.

    When it fails, an operation raises `StoreDown`, or `OutcomeUnknown` if a write may have been
    made all the same.
    """

    documents: Documents
    shared = False  # other nodes write to it too

    def __init__(self) -> None:
        self.node = new_id()  # this process, since it started
        self.clock = Clock()
        self.now = self.clock.now
        self.health = Health(self.probe)
        self.backups = Backups()
        self.activity = Activity()  # an open room, a job under way, or a write
        self._ids = count()

    def calendar_time(self) -> int:
        """Give the time from which to take the date.

        A lone node's clock stands still while its computer sleeps, and cannot catch up while any
        game is being played.
        """
        return self.now() if self.shared else max(self.now(), time.time_ns() // 1_000_000)

    def new_id(self) -> str:
        """Make an id that no other node, and no other run of this one, will make."""
        return f"{self.node}.{next(self._ids)}"

    def listen(self, listener: Listener) -> None:  # noqa: B027 - memory has no news
        """Send the store's news to this listener from now on."""

    async def probe(self) -> None:  # noqa: B027 - memory cannot fail
        """Raise `StoreDown` unless a move could be saved now."""

    async def purge(self) -> None:  # noqa: B027 - memory has no files
        """See to it that, within a day, the store's files hold no copy of what has been deleted."""

    async def dead_among(self, nodes: Set[str]) -> Set[str]:
        """Say which of these nodes have no work in hand any more: they have died, or they rest.

        Unless the store is shared, all others are dead.
        """
        return nodes - {self.node}

    async def is_running(self, node: str) -> bool:
        """Say whether a node is at work or resting."""
        return not await self.dead_among({node})

    async def wake_all(self) -> None:  # noqa: B027 - only a shared store has other nodes
        """Have every node that rests look for work, for the next few seconds."""

    async def rest(self, most_seconds: float = REST_SECONDS) -> float:
        """Put regular work off while this node has no other, and give the seconds that it waited.

        Only a shared store waits, as there each request may be paid for.
        """
        if not (self.shared and most_seconds):
            return 0
        began, most_seconds = time.monotonic(), min(most_seconds, REST_SECONDS)
        await self.activity.rest(most_seconds)
        return min(time.monotonic() - began, most_seconds)

    @abstractmethod
    def append(self, write: Write) -> Awaitable[bool]:
        """Add an entry if the log ends where the writer thinks it does, and say if it did."""

    @abstractmethod
    async def read(self, code: str, start: int = 0) -> list[bytes]:
        """Give a log's entries from number `start` on. Those before its checkpoint are gone."""

    @abstractmethod
    async def delete(self, code: str, last_seq: int, *changes: Change) -> None:
        """Delete a log with its mail, and make these changes, unless it goes beyond `last_seq`."""

    @abstractmethod
    async def mail(self, code: str, start: int = 0) -> list[tuple[int, bytes]]:
        """Give the oldest mail that waits for this log, from number `start` on.

        Each item comes with its number. Numbers only rise, and at most `MAIL_AT_ONCE` items come.
        """

    @abstractmethod
    async def discard_mail(self, code: str, up_to: int, start: int = 0) -> None:
        """Delete this log's mail from number `start` to number `up_to`, both included."""

    @abstractmethod
    async def post(self, topic: Topic, body: bytes) -> None:
        """Add to a short list that every node can read. The oldest posts go."""

    @abstractmethod
    async def posts(self, topic: Topic, newest: int = 1000) -> list[tuple[int, bytes]]:
        """Give a topic's newest posts, oldest first, each with a number that is never reused."""

    @abstractmethod
    async def close(self) -> None: ...
