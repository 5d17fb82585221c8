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


async def watch_the_loop() -> None:
    while True:
        due = perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LAG_SECONDS.observe(max(0, perf_counter() - due))
