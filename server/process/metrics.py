"""These are the figures that `/metrics` reports, in Prometheus's format."""

import asyncio
import math
from collections.abc import Callable
from time import perf_counter
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector
from prometheus_client.core import Sample

from protocol.operator import Hosting
from server.process.activity import Activity

REGISTRY: Final = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_LAG_SAMPLE_SECONDS: Final = 0.25
_BUCKETS: Final = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.0)


def _timings(name: str, meaning: str) -> Histogram:
    return Histogram(f"four_colors_{name}_seconds", meaning, buckets=_BUCKETS, registry=REGISTRY)


SOCKETS: Final = Gauge("four_colors_sockets", "Open sockets", registry=REGISTRY)
TABLES: Final = Gauge("four_colors_tables", "Tables with a socket on this node", registry=REGISTRY)
SET_ASIDE: Final = Gauge("four_colors_set_aside", "Stored things left unread", registry=REGISTRY)
MOVES: Final = Counter("four_colors_moves", "Moves that this node stored", registry=REGISTRY)
REFUSALS: Final = Counter("four_colors_refusals", "Refusals", ["code"], registry=REGISTRY)
MOVE_SECONDS: Final = _timings("move", "From reading a move to writing its patches")
STORE_SECONDS: Final = _timings("store", "Appending one entry to the store")
LAG_SECONDS: Final = _timings("loop_lag", "How late the event loop runs a timer")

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
    """Give this node's running totals, for the operator's page.

    They are the moves stored, the moves timed, the seconds that those took, and the refusals that
    were the server's own fault.
    """
    faults = sum(one.value for one in _samples(REFUSALS, "_total") if one.labels["code"] in _FAULTS)
    (stored,) = _samples(MOVES, "_total")
    (timed,), (seconds,) = _samples(MOVE_SECONDS, "_count"), _samples(MOVE_SECONDS, "_sum")
    return stored.value, timed.value, seconds.value, faults


def _samples(metric: Counter | Histogram, suffix: str) -> list[Sample]:
    samples = (one for family in metric.collect() for one in family.samples)
    return [one for one in samples if one.name.endswith(suffix)]


async def watch_the_loop(traffic: Activity) -> None:
    """While there is traffic, measure how late the event loop wakes a timer: an overload shows."""
    while True:
        await traffic.rest()
        due = perf_counter() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        LAG_SECONDS.observe(max(0, perf_counter() - due))
