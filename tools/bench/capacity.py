"""How CPU and memory grow with the tables, on SQLite and on one or two nodes with Redis."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from server.cli.load.driver import Load
from tools.bench.support import cores
from tools.bench.support.figures import SPREAD, Row, Rows
from tools.bench.support.loads import PACE, cpu_a_move, latencies, seated, warm_up
from tools.processes import Process, Redis

COLUMNS = ("", "moves a second", *SPREAD, "CPU µs a move, with Redis last", "MiB", "errors")


async def _row(what: str, load: Load, processes: Sequence[Process], pace: int, seconds: int) -> Row:
    report, cpu = await cpu_a_move(load, processes, pace, seconds)
    rate, memory = f"{report.moves_per_second:,.0f}", f"{processes[0].memory_mib:.0f}"
    errors = sum(report.errors.values())
    return what, rate, *latencies(report), " + ".join(map(str, cpu)), memory, errors


async def rows(folder: Path, *, tables: int = 1000, seconds: int = 20) -> Rows:
    for count in (tables // 4, tables, tables * 5 // 2):
        async with seated(folder / f"{count}.db", count) as (load, nodes):
            await warm_up(load, count)
            yield await _row(f"SQLite, {count:,} tables", load, nodes, PACE, seconds)
            if count == tables:
                before = nodes[0].cpu_seconds
                await asyncio.sleep(seconds)
                share = (nodes[0].cpu_seconds - before) / seconds
                yield (
                    "the same, with nobody moving",
                    0,
                    "",
                    "",
                    "",
                    f"{share:.2%} of a core",
                    "",
                    "",
                )
    for count, name in ((1, "one node"), (2, "two nodes")):
        (data := folder / name).mkdir()
        redis = Redis(data, *Redis.DURABLE)
        async with cores.started(redis), seated(redis.url, tables, count=count) as (load, nodes):
            yield await _row(f"Redis, {name}, flat out", load, [*nodes, redis], 0, seconds)
            yield await _row(f"the same, {tables:,} tables", load, [*nodes, redis], PACE, seconds)
