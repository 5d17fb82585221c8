import sys
from collections.abc import Iterable, Iterator
from typing import Final, TypeVar

T = TypeVar("T")

_BAR: Final = 40


def show_progress(text: str) -> None:
    """One line that is rewritten in place, on a terminal only. Empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)


def with_progress(parts: Iterable[T], count: int) -> Iterator[T]:
    try:
        show_progress(f"[{'':.<{_BAR}}] 0%")
        for done, part in enumerate(parts, 1):
            show_progress(f"[{'#' * (_BAR * done // count):.<{_BAR}}] {done / count:.0%}")
            yield part
    finally:
        show_progress("")
