"""Writing to a terminal."""

import sys
from time import monotonic
from typing import Final

_BAR: Final = 30
_FIRST_LINE_SECONDS: Final = 5
_LINE_SECONDS: Final = 30


def show_progress(text: str) -> None:
    """One line that is rewritten in place, on a terminal only. Empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)


class Progress:
    """A bar with the time left. A log, which cannot be rewritten, gets a line now and then."""

    def __init__(self, count: int, *, log: bool) -> None:
        self._count, self._began = count, monotonic()
        self._log = log and not sys.stderr.isatty()
        self._next_line = self._began + _FIRST_LINE_SECONDS

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        show_progress("")

    def show(self, done: int, *, sure: bool = True) -> None:
        now = monotonic()
        text = progress_text(done, self._count, now - self._began, sure=sure)
        show_progress(f"[{'#' * (_BAR * done // self._count):.<{_BAR}}] {text}")
        if self._log and done and now >= self._next_line:
            self._next_line = now + _LINE_SECONDS
            print(text, file=sys.stderr, flush=True)


class Stages:
    """Progress through work that has several parts. A log gets a line every few seconds."""

    def __init__(self) -> None:
        self._stage, self._next = "", monotonic() + 1

    def __enter__(self) -> "Stages":
        return self

    def __exit__(self, *_: object) -> None:
        show_progress("")

    def __call__(self, stage: str, share: float | None) -> None:
        """With no share to give, it shows that the work goes on."""
        now, terminal = monotonic(), sys.stderr.isatty()
        if stage != self._stage:
            self._stage, self._began = stage, now
            self._next = now if terminal else self._next
        if now >= self._next:
            self._next = now + (0.1 if terminal else _FIRST_LINE_SECONDS)
            done = f"{now - self._began:.0f} s" if share is None else f"{min(share, 1):.0%}"
            if terminal:
                show_progress(f"{stage}: {done}")
            else:
                print(f"{stage}: {done}", file=sys.stderr, flush=True)


def progress_text(done: int, count: int, seconds: float, *, sure: bool) -> str:
    if not done:
        return "0%, timing the first rounds"
    left = seconds * (count - done) / done
    unit, size = ("h", 3600) if left > 9000 else ("min", 60) if left > 90 else ("s", 1)
    guess = "about" if sure else "first guess:"
    return f"{100 * done // count}%, {guess} {left / size:.0f} {unit} left"
