"""Collecting garbage in short steps.

Left alone, Python waits for a count of objects that a crowd of connections can hold down, and then
stops every table while it looks through all of them.
"""

import asyncio
import gc
import sys
from typing import Final

STEP_SECONDS = 0.1
_STEPS_BETWEEN_FULL_ONES: Final = 600


async def collect() -> None:
    """Each step looks only at what is new. All of it is looked at once memory has doubled."""
    gc.disable()
    try:
        ceiling = 2 * sys.getallocatedblocks()
        while True:
            for _ in range(_STEPS_BETWEEN_FULL_ONES):
                await asyncio.sleep(STEP_SECONDS)
                gc.collect(0)
            if sys.getallocatedblocks() > ceiling:
                gc.collect()
                ceiling = 2 * sys.getallocatedblocks()
    finally:
        gc.enable()
