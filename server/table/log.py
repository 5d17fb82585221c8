"""A table's log: one entry for each accepted decision. This is the stored format."""

from collections.abc import Sequence
from typing import Final

import msgspec
from msgspec import Struct

from engine.rules import LATER_RULES, version_for
from server.table.facts import Dealt, Fact, evolve_table
from server.table.state import Table

FORMAT: Final = max([1, *LATER_RULES.values()])  # the newest that can be read
CHECKPOINT_EVERY: Final = 256


class UnreadableLog(Exception):
    """The log is damaged, or was written by a newer version."""


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    v: int  # the oldest version that can read it
    seq: int
    id: str
    after: str  # the id of the entry before
    at: int
    facts: tuple[Fact, ...]
    checkpoint: Table | None = None  # the table after these facts; older entries can go


class _Versioned(Struct):
    v: int


_decoder: Final = msgspec.json.Decoder(Entry)
encode: Final = msgspec.json.Encoder().encode


def new_entry(seq: int, id: str, after: str, table: Table, facts: tuple[Fact, ...]) -> Entry:
    """Entries count from 1. A checkpoint keeps the cost of opening a table level."""
    due = seq % CHECKPOINT_EVERY == 1 or Dealt in map(type, facts)
    return Entry(_version_for(table), seq, id, after, table.at, facts, table if due else None)


def _version_for(table: Table) -> int:
    """As low as can be, so that during an upgrade old nodes refuse only what they would harm."""
    return max(version_for(table.rules), version_for(table.round.rules) if table.round else 1)


def decode(stored: bytes) -> Entry:
    try:
        if msgspec.json.decode(stored, type=_Versioned).v > FORMAT:
            raise UnreadableLog("it was saved by a newer version of Four Colors")
        return _decoder.decode(stored)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UnreadableLog(f"its log is damaged ({error})") from None


def follow(table: Table | None, entry: Entry) -> Table:
    if entry.checkpoint:
        return entry.checkpoint
    if table is None:
        raise UnreadableLog("its log does not begin with a checkpoint")
    return evolve_table(table, entry.at, entry.facts)


def load(entries: Sequence[Entry]) -> Table:
    table = follow(None, entries[0])
    for entry in entries[1:]:
        table = follow(table, entry)
    return table
