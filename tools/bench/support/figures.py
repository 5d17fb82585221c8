"""These helpers time things, and put the figures into a table's cells."""

from collections.abc import AsyncIterator, Awaitable, Sequence
from time import perf_counter
from typing import Final

Row = Sequence[object]
Rows = AsyncIterator[Row]

SPREAD: Final = ("p50 ms", "p99 ms", "slowest ms")


async def milliseconds(work: Awaitable[object]) -> float:
    started = perf_counter()
    await work
    return (perf_counter() - started) * 1000


def spread(times: Sequence[float], digits: int = 1) -> list[str]:
    """Give the cells under `SPREAD`."""
    ordered = sorted(times)
    return [f"{ordered[int((len(ordered) - 1) * at)]:.{digits}f}" for at in (0.5, 0.99, 1)]


def compared(what: str, released: float, ours: float, digits: int = 0) -> Row:
    """Give a row with the release's figure, this version's, and their ratio."""
    ratio = f"{ours / released:.2f}×" if released else ""
    return what, f"{released:,.{digits}f}", f"{ours:,.{digits}f}", ratio
