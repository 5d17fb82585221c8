"""A log is the history of one table or club, and this module is its stored format.

Each accepted decision adds one entry, which holds the facts that were decided. The state is rebuilt
by applying those facts in order, from the latest checkpoint.
"""

from collections.abc import Callable, Sequence, Set
from functools import reduce
from operator import or_
from typing import Final, Generic, TypeVar

import msgspec
from msgspec import Struct

S = TypeVar("S")  # the state that a log describes
F = TypeVar("F")  # its facts

VERSION: Final = 4  # of every kind of log. Each earlier version is a subset of it.
CHECKPOINT_EVERY: Final = 256


class UnreadableLog(Exception):
    """The log is damaged, or was written by a newer version."""


class Entry(Struct, Generic[S, F], frozen=True, omit_defaults=True, gc=False):
    """This is one decision in a log: its version, its number, its time and its facts."""

    v: int
    seq: int
    id: str
    after: str  # the id of the entry before
    at: int
    facts: tuple[F, ...]
    checkpoint: S | None = None  # the state after these facts; older entries can go


class Mail(Struct, frozen=True):
    """This is a message for another log. It is delivered if and only if its entry is stored."""

    to: str
    body: bytes


class _Versioned(Struct):
    v: int


class LogFormat(Generic[S, F]):
    """This makes, decodes and replays the entries of one kind of log."""

    encode: Final = msgspec.json.Encoder().encode

    def __init__(
        self,
        state: type[S],
        fact: type[F],  # each of its subclasses can be stored
        evolve: Callable[[S, int, tuple[F, ...]], S],
        fresh_start: Set[type[F]],  # facts after which the earlier entries must go, or may
    ) -> None:
        facts = reduce(or_, fact.__subclasses__())
        self._decoder = msgspec.json.Decoder(Entry[state, facts])  # type: ignore[valid-type]
        self._evolve, self._fresh_start = evolve, fresh_start

    def new_entry(
        self, seq: int, id: str, after: str, at: int, facts: tuple[F, ...], state: S
    ) -> Entry[S, F]:
        """Make an entry, with `state` as its checkpoint if one is due.

        Entries count from 1. The checkpoints keep a long log as cheap to open as a short one.
        """
        due = seq % CHECKPOINT_EVERY == 1 or not self._fresh_start.isdisjoint(map(type, facts))
        return Entry(VERSION, seq, id, after, at, facts, state if due else None)

    def decode(self, stored: bytes) -> Entry[S, F]:
        """Read one stored entry. Raise `UnreadableLog` if it is damaged or from a newer version."""
        try:
            if msgspec.json.decode(stored, type=_Versioned).v > VERSION:
                raise UnreadableLog("it was saved by a newer version of Four Colors")
            return self._decoder.decode(stored)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UnreadableLog(f"its log is damaged ({error})") from None

    def follow(self, state: S | None, entry: Entry[S, F]) -> S:
        """Give the state after an entry, from the state before it. A checkpoint needs none."""
        if entry.checkpoint:
            return entry.checkpoint
        if state is None:
            raise UnreadableLog("its log does not begin with a checkpoint")
        return self._evolve(state, entry.at, entry.facts)

    def load(self, entries: Sequence[Entry[S, F]]) -> S:
        """Rebuild the state from a log's entries, the first of which must be a checkpoint."""
        state = self.follow(None, entries[0])
        for entry in entries[1:]:
            state = self.follow(state, entry)
        return state
