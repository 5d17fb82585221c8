"""Collecting garbage without stopping every table for long.

Left alone, Python looks through all the objects of a crowd of connections at once, and then does
so again for each older generation.
"""

import asyncio
import gc
import sys
from itertools import count
from typing import Final

CHECK_SECONDS = 60.0
_CONNECTIONS_A_STEP: Final = 128
_NEVER: Final = 2**30

_connections = count(1)


def connection_made() -> None:
    """While some come as others go, Python's own count of new objects stays low."""
    if not next(_connections) % _CONNECTIONS_A_STEP:
        gc.collect(0)


async def collect_the_old_rarely() -> None:
    """Only once memory has doubled. Little that lives long ends in a cycle."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0], _NEVER)
    try:
        ceiling = 2 * sys.getallocatedblocks()
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            if sys.getallocatedblocks() > ceiling:
                gc.collect()
                ceiling = 2 * sys.getallocatedblocks()
    finally:
        gc.set_threshold(*usual)
