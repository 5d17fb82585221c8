"""How soon a full SQLite server that was killed listens again, and has everyone back."""

import asyncio
from pathlib import Path

from tools.bench.support import cores
from tools.bench.support.figures import Rows, milliseconds
from tools.bench.support.loads import PACE, seated, warm_up

COLUMNS = ("sockets", "listening after, s", "all back after, s", "still away at the end")


async def rows(folder: Path, *, tables: int = 2500, seconds: int = 25) -> Rows:
    async with seated(folder / "t.db", tables) as (load, (node,)):
        await warm_up(load, tables)
        playing = asyncio.create_task(load.play(PACE, seconds))
        await asyncio.sleep(seconds / 10)
        await node.kill()
        starting = asyncio.create_task(milliseconds(node.start()))
        # Only the new process may take the server's core, and not the clients that wait for it.
        with cores.on_core(cores.SERVER):
            while node.process.returncode is not None:  # noqa: ASYNC110
                await asyncio.sleep(0)
        listening, report = await starting / 1000, await playing
    away = report.errors.get("not connected at the end", 0)
    yield f"{report.sockets:,}", f"{listening:.1f}", report.outage_seconds, away
