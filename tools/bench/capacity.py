"""What one process holds, and what a move costs, under the load of `four-colors load`.

python -m tools.capacity [scale] [restart] [redis] [idle]

The nodes run on core 0, and the load on core 1. It needs Linux.
"""

import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from time import perf_counter

from server.cli.load.driver import Load, Measurements
from server.process import runtime
from tools.processes import Node, Process, Redis

PACE = 4
WARM_UP_MOVES = 20  # a table; enough for tables to be at every stage of a round


@asynccontextmanager
async def seated(
    store: object, tables: int, *more: object, count: int = 1
) -> AsyncIterator[tuple[Load, list[Node], float]]:
    """Also gives the first node's memory before any table."""
    async with AsyncExitStack() as stack:
        flags = ("--unlimited", "--log-level", "warning", *more)
        nodes = [await stack.enter_async_context(Node(store, *flags)) for _ in range(count)]
        for node in nodes:
            os.sched_setaffinity(node.process.pid, {0})
        empty = nodes[0].memory_mib
        load = await stack.enter_async_context(
            Load([node.url for node in nodes], tables, lambda _: None)
        )
        await load.play(0, tables * WARM_UP_MOVES / 4000)
        await asyncio.sleep(1)
        yield load, nodes, empty
        for node in nodes:  # quicker than leaving every table
            await node.kill()


async def measure(
    load: Load, processes: Sequence[Process], pace: float, seconds: float
) -> tuple[Measurements, list[int]]:
    """The report, and each process's microseconds of CPU a move."""
    before = [process.cpu_seconds for process in processes]
    report = await load.play(pace, seconds)
    used = (process.cpu_seconds - was for process, was in zip(processes, before, strict=True))
    return report, [round(cpu / report.moves * 1e6) for cpu in used]


async def scale(folder: Path) -> None:
    for tables in (250, 1000, 2500):
        async with seated(folder / f"{tables}.db", tables) as (load, nodes, empty):
            report, (cpu,) = await measure(load, nodes, PACE, 40 if tables == 2500 else 20)
            memory = nodes[0].memory_mib
            each = (memory - empty) / tables * 1024
            print(f"{report}: {cpu} µs a move, {memory:.0f} MiB, {each:.0f} KiB a table")


async def restart(folder: Path) -> None:
    async with seated(folder / "restart.db", 2500) as (load, (node,), _):
        playing = asyncio.create_task(load.play(PACE, 25))
        await asyncio.sleep(2)
        killed = perf_counter()
        await node.kill()
        starting = asyncio.create_task(node.start())
        while node.process.returncode is not None:  # noqa: ASYNC110
            await asyncio.sleep(0)
        os.sched_setaffinity(node.process.pid, {0})
        await starting
        print(f"listening again after {perf_counter() - killed:.1f} s; {await playing}")


async def redis(folder: Path) -> None:
    for count in (1, 2):
        (data := folder / f"redis{count}").mkdir()
        async with (
            Redis(data, *Redis.DURABLE) as store,
            seated(store.url, 1000, count=count) as (load, nodes, _),
        ):
            os.sched_setaffinity(store.process.pid, {0})
            for pace, seconds in ((PACE, 15), (0, 6)):
                report, cpu = await measure(load, [*nodes, store], pace, seconds)
                print(f"{count} node(s), pace {pace}: {report}: µs a move, Redis last: {cpu}")


async def idle(folder: Path) -> None:
    async with seated(folder / "idle.db", 1000) as (_, (node,), _):
        before = node.cpu_seconds
        await asyncio.sleep(60)
        print(f"1000 idle tables: {(node.cpu_seconds - before) / 60:.2%} of a core")


async def main(names: list[str]) -> None:
    parts = {part.__name__: part for part in (scale, restart, redis, idle)}
    with tempfile.TemporaryDirectory() as folder:
        for name in names or parts:
            await parts[name](Path(folder))


if __name__ == "__main__":
    runtime.raise_open_file_limit()
    os.sched_setaffinity(0, {1})
    runtime.run(main(sys.argv[1:]))
