"""How long a move takes on a full SQLite server, and how much memory its tables need.

A time runs from sending a move until the last of the four seats has it.
"""

from pathlib import Path

from tools.bench.support.figures import SPREAD, Rows
from tools.bench.support.loads import latencies, seated
from tools.bench.support.versions import versions

COLUMNS = ("", "moves a second", *SPREAD, "p99 ÷ p50", "slowest ÷ p50", "MiB", "errors")


async def rows(folder: Path, *, tables: int = 4900, pace: int = 2, seconds: int = 40) -> Rows:
    for version, source in versions(folder).items():
        async with seated(folder / f"{version}.db", tables, source=source) as (load, (node,)):
            report, memory = await load.play(pace, seconds), node.memory_mib
        tail = (
            f"{report.latency_ms[cut] / report.latency_ms['p50']:.1f}" for cut in ("p99", "max")
        )
        rate, errors = f"{report.moves_per_second:,.0f}", sum(report.errors.values())
        yield version, rate, *latencies(report), *tail, f"{memory:.0f}", errors
