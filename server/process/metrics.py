"""What `/metrics` reports."""

import asyncio
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate
from time import perf_counter
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Info, ProcessCollector
from prometheus_client.core import HistogramMetricFamily, Sample
from prometheus_client.registry import Collector

from protocol.operator import Hosting

REGISTRY: Final = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_LAG_SAMPLE_SECONDS: Final = 0.25
_BUCKETS: Final = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.0)


class Timings(Collector):
    """A histogram for the event loop alone. The library's takes two locks for each value."""

    def __init__(self, name: str, meaning: str, registry: CollectorRegistry = REGISTRY) -> None:
        self._name, self._meaning = f"four_colors_{name}_seconds", meaning
        self.counts, self.seconds = [0] * (len(_BUCKETS) + 1), 0.0
        registry.register(self)

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(_BUCKETS, seconds)] += 1
        self.seconds += seconds

    def collect(self) -> Iterator[HistogramMetricFamily]:
        buckets = list(zip((*map(str, _BUCKETS), "+Inf"), accumulate(self.counts), strict=True))
        yield HistogramMetricFamily(self._name, self._meaning, buckets, self.seconds)


SOCKETS: Final = Gauge("four_colors_sockets", "Open sockets", registry=REGISTRY)
TABLES: Final = Gauge("four_colors_tables", "Tables with a socket on this node", registry=REGISTRY)
SET_ASIDE: Final = Gauge("four_colors_set_aside", "Stored things left unread", registry=REGISTRY)
MOVES: Final = Counter("four_colors_moves", "Moves that this node stored", registry=REGISTRY)
REFUSALS: Final = Counter("four_colors_refusals", "Refusals", ["code"], registry=REGISTRY)
MOVE_SECONDS: Final = Timings("move", "From reading a move to writing its patches")
STORE_SECONDS: Final = Timings("store", "Appending one entry to the store")
LAG_SECONDS: Final = Timings("loop_lag", "How late the event loop runs a timer")

LAST_BACKUP: Final = Gauge(
    "four_colors_last_backup_timestamp_seconds",
    "When the newest automatic back-up was made, or 0",
    registry=REGISTRY,
)
BACKUP_FAILING: Final = Gauge(
    "four_colors_backup_failing", "1 if the latest back-up failed", registry=REGISTRY
)
STORE_BYTES: Final = Gauge("four_colors_store_bytes", "The store's size", registry=REGISTRY)
FREE_BYTES: Final = Gauge("four_colors_free_bytes", "Free space on the disk", registry=REGISTRY)
BUILD: Final = Info("four_colors_build", "The running version", registry=REGISTRY)


def report_hosting(hosting: Callable[[], Hosting]) -> None:
    """Have each reading of /metrics ask `hosting`. A size that is not known reads as NaN."""

    def or_nan(size: int | None) -> float:
        return math.nan if size is None else size

    LAST_BACKUP.set_function(lambda: (hosting().last_backup or 0) / 1000)
    BACKUP_FAILING.set_function(lambda: bool(hosting().backup_trouble))
    STORE_BYTES.set_function(lambda: or_nan(hosting().store_bytes))
    FREE_BYTES.set_function(lambda: or_nan(hosting().free_bytes))
    BUILD.info({"version": hosting().version})


_FAULTS: Final = ("store_down", "unreadable", "server_full", "too_slow", "failed")


def totals() -> tuple[float, ...]:
    """Moves stored, moves timed, the seconds that those took, and the server's own faults."""
    faults = sum(one.value for one in _totals(REFUSALS) if one.labels["code"] in _FAULTS)
    return _totals(MOVES)[0].value, sum(MOVE_SECONDS.counts), MOVE_SECONDS.seconds, faults


def _totals(counter: Counter) -> list[Sample]:
    samples = (one for family in counter.collect() for one in family.samples)
    return [one for one in samples if one.name.endswith("_total")]


async def watch_the_loop() -> None:
    while True:
        due = perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LAG_SECONDS.observe(max(0, perf_counter() - due))
