"""The CPU that a move costs on SQLite, when each table moves every 4 s and when all go flat out.

With 1,000 tables, the first is 250 moves a second. The versions take turns, and each figure is the
median of its runs.
"""

import asyncio
from pathlib import Path
from statistics import median

from tools.bench.support.figures import Rows, compared
from tools.bench.support.loads import PACE, cpu_a_move, seated
from tools.bench.support.versions import COMPARISON, versions

COLUMNS = COMPARISON
_FIGURES = (
    ("paced: CPU µs a move", 0),
    ("paced: moves a second", 0),
    ("paced: p50 ms", 2),
    ("busy: CPU µs a move", 0),
    ("errors", 0),
)


async def _run(store: Path, source: Path, tables: int, seconds: int) -> list[float]:
    async with seated(store, tables, source=source) as (load, nodes):
        # The busy run comes first, because it leaves the tables at every stage of a round.
        busy, (busy_cpu,) = await cpu_a_move(load, nodes, 0, max(1, seconds / 4))
        await asyncio.sleep(1)  # for the moves that were on their way when it ended
        paced, (cpu,) = await cpu_a_move(load, nodes, PACE, seconds)
    errors = sum(busy.errors.values()) + sum(paced.errors.values())
    return [cpu, paced.moves_per_second, paced.latency_ms["p50"], busy_cpu, errors]


async def rows(folder: Path, *, tables: int = 1000, seconds: int = 20, runs: int = 1) -> Rows:
    sources = versions(folder)
    found: dict[str, list[list[float]]] = {version: [] for version in sources}
    for run in range(runs):
        for version, source in sources.items():
            found[version].append(
                await _run(folder / f"{version}{run}.db", source, tables, seconds)
            )
    for place, (what, digits) in enumerate(_FIGURES):
        of_runs = sum if what == "errors" else median
        released, ours = (of_runs([run[place] for run in each]) for each in found.values())
        yield compared(what, released, ours, digits)
