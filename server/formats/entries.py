"""A log is the history of one table or club, and this module is its stored format.

Each accepted decision adds one entry, which holds the facts that were decided. The state is rebuilt
by applying those facts in order, from the latest checkpoint.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any, Final, Generic, TypeVar

import msgspec
from msgspec import Struct, structs

S = TypeVar("S")  # the state that a log describes
F = TypeVar("F")  # its facts

VERSION: Final = 4  # of every kind of log
_FIRST_WITH_A_ROSTER: Final = 4  # this and each later version is a subset of today's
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


class Versioned(Struct):
    """This reads the one field that every version of a stored format has."""

    v: int


class OlderFormat(Struct, Generic[S], frozen=True):
    """How to read the entries of one kind of log from before it had a roster."""

    fact: type  # each of its subclasses is read in place of today's fact with that tag
    state: Callable[[Mapping[str, Any]], S]  # today's state, from a checkpoint's JSON


class LogFormat(Generic[S, F]):
    """How one kind of log is stored, and how its entries give its state."""

    encode: Final = msgspec.json.Encoder().encode

    def __init__(
        self,
        state: type[S],
        facts: Sequence[type],  # each of their subclasses can be stored
        evolve: Callable[[S, int, tuple[F, ...]], S],
        fresh_start: Set[type],  # facts after which the earlier entries must go, or may
        older: OlderFormat[S],
    ) -> None:
        self._decoder = _decoder(state, *facts)
        self._older_decoder = _decoder(dict[str, Any], *facts, older.fact)
        self._evolve, self._fresh_start, self._older_state = evolve, fresh_start, older.state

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
            version = msgspec.json.decode(stored, type=Versioned).v
            if version > VERSION:
                raise UnreadableLog("it was saved by a newer version of Four Colors")
            if version >= _FIRST_WITH_A_ROSTER:
                return self._decoder.decode(stored)
            entry = self._older_decoder.decode(stored)
            state = entry.checkpoint and self._older_state(entry.checkpoint)
            return structs.replace(entry, checkpoint=state)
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


def _decoder(state: type, *bases: type) -> msgspec.json.Decoder[Entry[Any, Any]]:
    """Of two facts with the same tag, the one under the later base is read."""
    facts = list[Any](chain.from_iterable(map(type.__subclasses__, bases)))
    union = reduce(or_, {fact.__struct_config__.tag: fact for fact in facts}.values())
    return msgspec.json.Decoder(Entry[state, union])  # type: ignore[valid-type]
