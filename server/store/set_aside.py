"""This is the list of what a node has found in the store and cannot read.

The work that waits for such a thing is listed too.

Nothing here is stored. An item stays in the store as it is, so a node that can read it, or this one
after an upgrade, takes it up as if nothing had happened.
"""

import logging
from collections import defaultdict
from collections.abc import Set
from time import monotonic
from typing import Final

from msgspec import Struct

from engine.refusal import Refusal

RETRY_SECONDS: Final = 60
NEWER: Final = "it was saved by a newer version of Four Colors"
DAMAGED: Final = "it is damaged"
WAITING: Final = "it waits for something that cannot be read"
_BETWEEN_WARNINGS_SECONDS: Final = 86_400

logger = logging.getLogger("four_colors")


class Unreadable(Refusal):
    """A document exists, but is damaged or is from a newer version. It must be left as it is."""

    def __init__(self, kind: str, cause: str) -> None:
        super().__init__("unreadable", f"This server cannot read a stored {kind}: {cause}.")
        self.cause = cause


class Item(Struct, frozen=True):
    """This is one thing that has been set aside, with why and when it was last tried."""

    kind: str  # a document's, or a name for the work that waits
    id: str  # this may be a table's code, so it is never logged
    cause: str
    tried_at: float  # on the monotonic clock

    @property
    def is_resting(self) -> bool:
        """Say whether it was tried so lately that background work should pass it over."""
        return monotonic() < self.tried_at + RETRY_SECONDS


class SetAside:
    """This holds the items that a node has set aside, by kind and id."""

    def __init__(self) -> None:
        self._items: dict[str, dict[str, Item]] = defaultdict(dict)
        self._warned_at: dict[str, float] = {}

    def add(self, kind: str, id: str, cause: str) -> None:
        """Note a failed try. The log gets at most one line a day for each kind."""
        now = monotonic()
        self._items[kind][id] = Item(kind, id, cause, now)
        if now >= self._warned_at.get(kind, -1e9) + _BETWEEN_WARNINGS_SECONDS:
            self._warned_at[kind] = now
            logger.error("set aside, and kept", extra={"kind": kind, "cause": cause})

    def discard(self, kind: str, id: str) -> None:
        """Forget an item, if it is listed, because it has been read or is gone."""
        self._items[kind].pop(id, None)

    def ids(self, kind: str) -> Set[str]:
        return self._items[kind].keys()

    def resting(self, kind: str) -> set[str]:
        """Give the ids of this kind that are not due for another try yet."""
        return {id for id, item in self._items[kind].items() if item.is_resting}

    def items(self) -> list[Item]:
        return [item for items in self._items.values() for item in items.values()]
