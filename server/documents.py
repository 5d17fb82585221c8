"""Everything that is stored beside the logs is a document: a struct that names its indexes.

A store keeps documents and indexes as it is told to, so no rule of the game is in SQL or Lua.
"""

from typing import ClassVar, Final, Self

import msgspec
from msgspec import UNSET, Struct, UnsetType

EVERYONE: Final = "*"
DUE: Final = "due"
ASKED: Final = "asked"
IN_USE: Final = "in-use"


class Change(Struct, frozen=True, gc=False):
    """A document as a store takes it. It replaces the old one, with all of its index entries."""

    kind: str
    id: str
    body: bytes | None  # None deletes it
    indexes: dict[str, int] = {}
    was: bytes | UnsetType | None = UNSET  # if set, the body that it must still have


class Document(Struct, frozen=True, omit_defaults=True, tag_field="v", tag=1):
    """A stored format, whose version is its tag."""

    kind: ClassVar[str]

    def indexes(self) -> dict[str, int]:
        """The sorted lists that hold this document's id, with its score in each."""
        return {}

    def saved_as(self, id: str) -> Change:
        return Change(self.kind, id, msgspec.msgpack.encode(self), self.indexes())

    @classmethod
    def deleted(cls, id: str) -> Change:
        return Change(cls.kind, id, None)


def share_of(pool: str, source: str = EVERYONE) -> str:
    """A pool is something that is bounded. A store keeps count of every index that has an @."""
    return f"{pool}@{source}"


def in_pool(pool: str, source: str, score: int) -> dict[str, int]:
    """The lowest score goes first. What an earlier release stored has no source."""
    return {share_of(pool, owner): score for owner in (EVERYONE, source) if owner}


def naming(key: str) -> str:
    """The index of the logs that name a player, or an alias, who is no longer there."""
    return f"logs-naming:{key}"


class Present(Struct, frozen=True, array_like=True, gc=False):
    """Someone who has a place at a table or in a club."""

    player: str
    name: str
    nodes: tuple[str, ...]
    looking: bool = False
    unread: int = 0
    silenced: bool = False


class LogSummary(Document, frozen=True, kw_only=True):
    """What is known of a log without opening it. It is saved with the entry that changes it."""

    used: int  # its last entry is at least this late
    source: str = ""
    blank: bool = False  # nothing has ever happened in it
    people: tuple[Present, ...] = ()
    due: int | None = None  # when it must be opened, though nobody may have it open
    named: tuple[str, ...] = ()  # other players and aliases that it names
    lenders: tuple[str, ...] = ()  # players who can take back a place that was vouched away
    asked_for: tuple[str, ...] = ()  # the names of absent people whom someone says that they are

    @classmethod
    def holding(cls, player: str) -> str:
        """The index of this player's tables, or of their clubs."""
        return f"{cls.kind}s-of:{player}"

    @classmethod
    def pool(cls, *, blank: bool = False) -> str:
        return f"blank-{cls.kind}s" if blank else f"{cls.kind}s"

    def changes(self, code: str, before: Self | None, *, closed: bool) -> tuple[Change, ...]:
        if closed:
            return (self.deleted(code),)
        return () if self == before else (self.saved_as(code),)

    def indexes(self) -> dict[str, int]:
        indexes = in_pool(self.pool(), self.source, self.used)
        indexes |= in_pool(self.pool(blank=self.blank), self.source, self.used)
        players = (*(who.player for who in self.people), *self.lenders)
        indexes |= {self.holding(player): self._order for player in players}
        if self.due is not None:
            indexes[f"{self.kind}s-{DUE}"] = self.due
        if self.asked_for:
            indexes[f"{self.kind}s-{ASKED}"] = self.used
        if here := sum(bool(who.nodes) for who in self.people):
            indexes[f"{self.kind}s-{IN_USE}"] = here
        return indexes | dict.fromkeys(map(naming, self.named), 0)

    @property
    def _order(self) -> int:
        return self.used
