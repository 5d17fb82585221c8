"""Every write to a store is charged here, to the address whose work it is.

The payer is a context variable. It follows a command into whatever that command calls or spawns,
so a handler needs no code of its own to be charged.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Final, Protocol

from server.formats.document import Change

# A disk writes whole pages, so a small row costs far more than its length. These figures follow
# what SQLite adds to its write-ahead log, and `tools/costs` compares the two.
_ENTRY_BYTES: Final = 8192
_DOCUMENT_BYTES: Final = 16_384
_INDEX_ROW_BYTES: Final = 128


class Payer(Protocol):
    """This is one address's account, as the code that works on its behalf sees it."""

    @property
    def may_play_on(self) -> bool:
        """Say whether bots and clocks may go on writing at its expense."""

    def wrote(self, size: int) -> None:
        """Take this many bytes from what the address may still write."""

    async def pace(self) -> None:
        """Wait until it can afford the next step of a long job, and then for its turn."""


payer: Final[ContextVar[Payer | None]] = ContextVar("payer", default=None)


def stored_size(change: Change) -> int:
    """Estimate the room that a document takes, with its rows in the indexes."""
    return len(change.body or b"") + _INDEX_ROW_BYTES * len(change.indexes)


def charge(changes: Iterable[Change], entry_bytes: int = 0) -> None:
    """Charge for a write that is about to be made. It never refuses, as a job may be half done."""
    if account := payer.get():
        size = entry_bytes and _ENTRY_BYTES + entry_bytes
        for change in changes:
            size += _DOCUMENT_BYTES + stored_size(change)
        account.wrote(size)


@contextmanager
def free_of_charge() -> Iterator[None]:
    """Nobody pays for what is done within this, and no allowance slows it."""
    before = payer.set(None)
    try:
        yield
    finally:
        payer.reset(before)


async def pace() -> None:
    """Call this between the steps of a long job, and never while a room is locked."""
    if account := payer.get():
        await account.pace()
