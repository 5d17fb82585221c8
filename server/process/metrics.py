"""What `/metrics` reports."""

import asyncio
from time import perf_counter
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY: Final = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_LAG_SAMPLE_SECONDS: Final = 0.25


def _seconds(name: str, meaning: str) -> Histogram:
    buckets = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2)
    return Histogram(f"four_colors_{name}_seconds", meaning, buckets=buckets, registry=REGISTRY)


SOCKETS: Final = Gauge("four_colors_sockets", "Open sockets", registry=REGISTRY)
TABLES: Final = Gauge("four_colors_tables", "Tables with a socket on this node", registry=REGISTRY)
MOVES: Final = Counter("four_colors_moves", "Moves that this node stored", registry=REGISTRY)
REFUSALS: Final = Counter("four_colors_refusals", "Refusals", ["code"], registry=REGISTRY)
MOVE_SECONDS: Final = _seconds("move", "From reading a move to writing its patches")
STORE_SECONDS: Final = _seconds("store", "Appending one entry to the store")
LAG_SECONDS: Final = _seconds("loop_lag", "How late the event loop runs a timer")


_FAULTS: Final = ("store_down", "unreadable", "server_full", "too_slow", "failed")


def totals() -> tuple[float, ...]:
    """Moves stored, moves timed, the seconds that those took, and the server's own faults."""
    values = [
        (one.name, one.labels, one.value)
        for metric in (MOVES, MOVE_SECONDS, REFUSALS)
        for family in metric.collect()
        for one in family.samples
    ]
    named = {name.removeprefix("four_colors_"): value for name, _, value in values}
    faults = sum(
        value
        for name, labels, value in values
        if name.endswith("_total") and labels.get("code") in _FAULTS
    )
    return named["moves_total"], named["move_seconds_count"], named["move_seconds_sum"], faults


async def watch_the_loop() -> None:
    while True:
        due = perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LAG_SECONDS.observe(max(0, perf_counter() - due))
