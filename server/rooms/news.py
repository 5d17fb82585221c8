"""This wakes whoever waits for a change to certain documents, on whichever node it was made."""

import asyncio
from collections.abc import Collection, Iterable, Set
from typing import Final

from server.formats.document import Change

LIVE_NODES: Final = "the nodes that are alive"  # a topic that is no id and no index


class News:
    """This sets an event when one of its topics has news.

    A topic is a document's id, or the name of an index that holds the document after the change.
    News only says that something is worth reading again, so it may come when nothing differs.
    """

    def __init__(self) -> None:
        self._events: dict[str, set[asyncio.Event]] = {}
        self._live: frozenset[str] = frozenset()

    def subscribe(self, event: asyncio.Event, topics: Set[str]) -> None:
        for topic in topics:
            self._events.setdefault(topic, set()).add(event)

    def unsubscribe(self, event: asyncio.Event, topics: Set[str]) -> None:
        for topic in topics:
            self._events[topic].remove(event)
            if not self._events[topic]:
                del self._events[topic]

    def stored(self, changes: Iterable[Change]) -> None:
        """Tell of these changes. Moves wait for this, so it reads nothing."""
        if self._events:
            for change in changes:
                self._tell((change.id, *change.indexes))

    def nodes_alive(self, live: Collection[str]) -> None:
        if self._live != (now := frozenset(live)):
            self._live = now
            self._tell([LIVE_NODES])

    def missed(self) -> None:
        """Wake everyone, because the store was out of reach and any news may have been lost."""
        self._live = frozenset()
        self._tell(self._events)

    def _tell(self, topics: Iterable[str]) -> None:
        for topic in topics:
            for event in self._events.get(topic, ()):
                event.set()
