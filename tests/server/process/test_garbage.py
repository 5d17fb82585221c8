import asyncio
import gc
import sys
import weakref

from server.process import garbage
from tests.support.sockets import eventually


class Loop:
    def __init__(self):
        self.itself = self


async def test_an_old_cycle_goes_only_when_memory_has_doubled(monkeypatch):
    monkeypatch.setattr(garbage, "CHECK_SECONDS", 0)
    kept, usual = Loop(), gc.get_threshold()
    gc.collect()
    collector = asyncio.create_task(garbage.collect_the_old_rarely())
    old = weakref.ref(kept)
    del kept
    for _ in range(20):
        await asyncio.sleep(0)
    assert old()
    ballast = [object() for _ in range(2 * sys.getallocatedblocks())]
    await eventually(lambda: not old())
    del ballast
    collector.cancel()
    await asyncio.wait([collector])
    assert gc.get_threshold() == usual


async def test_a_table_that_nobody_is_at_is_freed_with_no_collection(serve):
    lobby = await serve()
    gc.disable()
    try:
        ana = await lobby.create(bots=["easy"])
        room = weakref.ref(lobby.room)
        await ana.socket.close()
        await eventually(lambda: not room())
    finally:
        gc.enable()
