"""This module refuses work that would fill Redis's memory, before any of it is done."""

import re
from math import ceil
from typing import Final

from server.store.errors import CannotOpen

# Some hosted plans refuse INFO. Their limit is then unknown.
MEMORY: Final = "local about = redis.pcall('INFO', 'memory') return about.err and '' or about"

_SPARE_BYTES: Final = 2_000_000  # for the commands on their way, and for play afterwards


def figure(memory: bytes, name: str) -> int:
    """Read one number from the answer to `MEMORY`. A `maxmemory` of 0 means no limit."""
    found = re.search(rb"(?m)^%b:(\d+)" % name.encode(), memory)
    return int(found[1]) if found else 0


def check_room(memory: bytes, growth: int, work: str) -> None:
    """Raise `CannotOpen` unless Redis can grow by this many bytes. It must have a limit."""
    needed = figure(memory, "used_memory") + growth + _SPARE_BYTES
    limit = figure(memory, "maxmemory")
    if needed > limit:
        raise CannotOpen(
            f"{work} needs a Redis with a maxmemory of {ceil(needed / 2**20)}mb, and this one has "
            f"{limit // 2**20}mb: raise it and try again; nothing was changed"
        )
