"""The three places in which a store can be. This is the one module that tells them apart."""

import re
from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True)
class InMemory:
    """The store is in its server's memory. No other process can reach it, and it is not saved."""


@dataclass(frozen=True)
class InFile:
    """The store is a SQLite file."""

    path: str  # as the host typed it, so it may begin with ~


@dataclass(frozen=True)
class InRedis:
    """The store is in a Redis, which several nodes may share."""

    url: str = field(repr=False)  # it may hold a password

    @property
    def without_secrets(self) -> str:
        """This is the URL less its password and its options, which may hold another password."""
        return re.sub(r"(?s)(?<=://).*@", "", self.url).partition("?")[0]


Location: TypeAlias = InMemory | InFile | InRedis


def locate(store: str) -> Location:
    """Say where the text of `--store` points. `values.store_location` has checked that text."""
    if store == "memory":
        return InMemory()
    return InRedis(store) if "://" in store else InFile(store)
