"""This module collects garbage without stopping the tables.

Looking through the objects of 10,000 sockets takes over half a second. Nothing that lives long ends
in a cycle, so each object is looked at once at most, when it is new.
"""

import asyncio
import gc
import logging
import sys
from collections.abc import Sized
from time import perf_counter
from typing import Final

from server.process.activity import Activity

STEP_SECONDS = 0.1
CHECK_SECONDS = 60.0
_BEHIND_SECONDS: Final = 0.01
BLOCKS_A_CONNECTION: Final = 300
_BLOCKS_A_ROOM: Final = 1500

logger = logging.getLogger("four_colors")


async def collect_the_new(traffic: Activity) -> None:
    """Take over from Python's collector: look at new objects often, and then freeze them.

    While the event loop is behind, players come first, and the objects are frozen unseen. With no
    traffic there are few, so it looks seldom.
    """
    gc.disable()
    try:
        while True:
            await traffic.rest(CHECK_SECONDS)
            due = perf_counter() + STEP_SECONDS
            await asyncio.sleep(STEP_SECONDS)
            if perf_counter() - due < _BEHIND_SECONDS:
                gc.collect(0)
            gc.freeze()
    finally:
        gc.enable()


async def collect_any_leak(connections: Sized, rooms: Sized) -> None:
    """Collect all garbage whenever memory has doubled, beyond what sockets and rooms explain.

    This is the last resort for cycles that were frozen, and it does stop the tables for a moment.
    """

    def unexplained() -> int:
        explained = len(connections) * BLOCKS_A_CONNECTION + len(rooms) * _BLOCKS_A_ROOM
        return sys.getallocatedblocks() - explained

    usual = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        if unexplained() > 2 * usual:
            gc.unfreeze()
            logger.info("collected all garbage", extra={"objects": gc.collect()})
            gc.freeze()
            usual = max(usual, unexplained())
