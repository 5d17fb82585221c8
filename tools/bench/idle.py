"""What a server with nobody connected costs a minute, on Redis and on SQLite.

All four servers run side by side, so they share the same minute. `MONITOR` also shows the commands
that a script runs. The kernel counts no bytes written to a folder that is only in memory, so the
changed files are counted too.
"""

import asyncio
from contextlib import AsyncExitStack, closing
from pathlib import Path

import psutil

from tools.bench.support.figures import Rows, compared
from tools.bench.support.versions import COMPARISON, versions
from tools.processes import Node, Redis

COLUMNS = COMPARISON


async def _commands(redis: Redis, seconds: int) -> int:
    reader, writer = await asyncio.open_connection("127.0.0.1", redis.port)
    with closing(writer):
        writer.write(b"MONITOR\r\n")
        assert await reader.readline() == b"+OK\r\n"
        lines = asyncio.create_task(reader.read())
        await asyncio.sleep(seconds)
        writer.write(b"QUIT\r\n")
        return sum(line != b"+OK" and b'"QUIT"' not in line for line in (await lines).splitlines())


def _written(node: Node) -> int:
    return psutil.Process(node.process.pid).io_counters().write_bytes


def _stamps(folder: Path) -> set[tuple[Path, int]]:
    return {(file, file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}


async def _watch(
    redis: Redis, on_redis: Node, on_sqlite: Node, data: Path, seconds: int
) -> list[float]:
    def totals() -> list[float]:
        return [on_redis.cpu_seconds * 1000, on_sqlite.cpu_seconds * 1000, _written(on_sqlite)]

    before, stamps = totals(), _stamps(data)
    commands = await _commands(redis, seconds)
    spent = [commands, *(now - was for now, was in zip(totals(), before, strict=True))]
    return [*(figure * 60 / seconds for figure in spent), len(_stamps(data) - stamps)]


async def rows(folder: Path, *, settle: int = 15, seconds: int = 60) -> Rows:
    async with AsyncExitStack() as stack:
        sites = []
        for name, source in versions(folder).items():
            (data := folder / name).mkdir()
            redis = await stack.enter_async_context(Redis(folder))
            on_redis = await stack.enter_async_context(Node(redis.url, cwd=source))
            on_sqlite = await stack.enter_async_context(Node(data / "t.db", cwd=source))
            sites.append((redis, on_redis, on_sqlite, data))
        await asyncio.sleep(settle)
        released, ours = await asyncio.gather(*(_watch(*site, seconds) for site in sites))
    figures = (
        ("Redis: commands a minute", 0),
        ("Redis: the node's CPU, ms a minute", 1),
        ("SQLite: CPU, ms a minute", 1),
        ("SQLite: bytes written a minute", 0),
        ("SQLite: files changed", 0),
    )
    for (what, digits), theirs, mine in zip(figures, released, ours, strict=True):
        yield compared(what, theirs, mine, digits)
