"""A document is a struct that is stored under an id. All that is not in a log is in one.

Documents are found by id or through indexes. An index is a named list of ids, sorted by a
whole-number score, and each document says which indexes it belongs in. A store keeps both as it is
told to, so no rule of the game is in SQL or Lua.
"""

from typing import ClassVar, Final, Self

import msgspec
from msgspec import UNSET, Struct, UnsetType

EVERYONE: Final = "*"
DUE: Final = "due"
ASKED: Final = "asked"
IN_USE: Final = "in-use"


class Change(Struct, frozen=True, gc=False):
    """This is one document to save or delete, in the form in which a store takes it.

    It replaces the old document, with all of its index entries.
    """

    kind: str
    id: str
    body: bytes | None  # None deletes it
    indexes: dict[str, int] = {}
    was: bytes | UnsetType | None = UNSET  # if set, the body that it must still have


class Document(Struct, frozen=True, omit_defaults=True, tag_field="v", tag=1):
    """This is the base of every kind of document.

    A subclass names its `kind`, within which ids are unique. Its tag is the version of its format.
    """

    kind: ClassVar[str]

    def indexes(self) -> dict[str, int]:
        """Name the indexes that hold this document's id, with its score in each."""
        return {}

    def saved_as(self, id: str) -> Change:
        """Give the change that saves this document under an id. Nothing is written yet."""
        return Change(self.kind, id, msgspec.msgpack.encode(self), self.indexes())

    @classmethod
    def deleted(cls, id: str) -> Change:
        """Give the change that deletes the document of this kind with that id."""
        return Change(cls.kind, id, None)


def share_of(pool: str, source: str = EVERYONE) -> str:
    """Name the index that holds one source's share of a pool or, by default, the whole pool.

    A pool is a set of things whose number is bounded, such as the tables. A source stands for the
    network address that made them. A store keeps count of every index that has an @ in its name.
    """
    return f"{pool}@{source}"


def in_pool(pool: str, source: str, score: int) -> dict[str, int]:
    """Give the index entries that put a document in a pool, and in its source's share of it.

    When the pool is full, the lowest score goes first. What an earlier release stored has no
    source.
    """
    return {share_of(pool, owner): score for owner in (EVERYONE, source) if owner}


def naming(key: str) -> str:
    """Name the index of the logs that mention a player, or an alias, who is no longer there."""
    return f"logs-naming:{key}"


class Present(Struct, frozen=True, array_like=True, gc=False):
    """This is someone who has a place at a table or in a club, as its summary lists them."""

    player: str
    name: str
    nodes: tuple[str, ...]
    looking: bool = False
    unread: int = 0
    silenced: bool = False


class LogSummary(Document, frozen=True, kw_only=True):
    """This document tells what is known of a table or a club without opening its log.

    It is saved in one step with the entry that changes it, so the two always agree.
    """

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
        """Name the index of this player's tables, or of their clubs."""
        return f"{cls.kind}s-of:{player}"

    @classmethod
    def pool(cls, *, blank: bool = False) -> str:
        """Name the pool of this kind's logs or, with `blank`, of those where nothing happened."""
        return f"blank-{cls.kind}s" if blank else f"{cls.kind}s"

    @classmethod
    def all_deleted(cls, code: str) -> tuple[Change, ...]:
        """Give the deletion of every document that describes this log."""
        return (cls.deleted(code),)

    def changes(self, code: str, before: Self | None, *, closed: bool) -> tuple[Change, ...]:
        """Give what goes with an entry: this summary, or its deletion if the log is `closed`.

        A summary that is the same as `before` needs no write.
        """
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
        """This is the score by which a player's own list of places is sorted."""
        return self.used
