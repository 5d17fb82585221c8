"""Writing to a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import Final, TypeVar

T = TypeVar("T")

_BAR: Final = 40


def print_names(text: str) -> None:
    encoding = sys.stdout.encoding  # a Windows pipe cannot take every name
    print(text.encode(encoding, "replace").decode(encoding))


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
