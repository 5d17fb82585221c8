"""This puts servers under the load of `four-colors load`, each side on a core of its own."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Final, cast

from four_colors import Rules
from server.cli.load.driver import Load, Measurements
from tools.bench.support import cores
from tools.processes import Node, Process

PACE: Final = 4  # seconds between a table's moves
# These are the driver's own. A whole `Rules` would also send newer ones, which the release refuses.
_RULES: Final = cast(Rules, {"target": 1000, "turn_seconds": 300})


@asynccontextmanager
async def seated(
    store: object, tables: int, *flags: object, count: int = 1, source: Path | None = None
) -> AsyncIterator[tuple[Load, list[Node]]]:
    """Start `count` nodes from `source`, and seat the tables with this version's driver."""
    async with AsyncExitStack() as stack:
        flags = ("--unlimited", "--log-level", "warning", *flags)
        nodes = [Node(store, *flags, cwd=source) for _ in range(count)]
        for node in nodes:
            await stack.enter_async_context(cores.started(node))
        stack.enter_context(cores.on_core(cores.LOAD))
        load = Load([node.url for node in nodes], tables, lambda _: None, _RULES)
        yield await stack.enter_async_context(load), nodes
        for node in nodes:  # quicker than leaving every table
            await node.kill()


async def warm_up(load: Load, tables: int) -> None:
    """Play about 20 moves at each table, so that they are at every stage of a round."""
    await load.play(0, tables / 200)


async def cpu_a_move(
    load: Load, processes: Sequence[Process], pace: float, seconds: float
) -> tuple[Measurements, list[int]]:
    """Play, and give the report and each process's microseconds of CPU a move."""
    before = [process.cpu_seconds for process in processes]
    report = await load.play(pace, seconds)
    used = (process.cpu_seconds - was for process, was in zip(processes, before, strict=True))
    return report, [round(cpu / report.moves * 1e6) for cpu in used]


def latencies(report: Measurements) -> list[str]:
    """Give the cells under `figures.SPREAD`."""
    return [f"{report.latency_ms[cut]:.1f}" for cut in ("p50", "p99", "max")]
