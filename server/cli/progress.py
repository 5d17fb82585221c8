"""Long commands show their progress with these bars, which tqdm draws on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any, Final, NoReturn, Self

if TYPE_CHECKING:
    from tqdm import tqdm

LOG_SECONDS = 10.0  # before a log's first line, and between two of them
_WITH_A_SHARE: Final = "{desc}: {percentage:3.0f}%|{bar:30}| {remaining} left"
_WITH_NO_END: Final = "{desc}: {elapsed}"


class _LogLines:
    """This stands for a terminal, and prints each drawing of a bar on a line of its own."""

    def write(self, drawing: str) -> None:
        if line := drawing.strip():
            print(line, file=sys.stderr, flush=True)

    def flush(self) -> None:
        pass


def bar(title: str, total: float | None, *, log: bool, form: str = "") -> "tqdm[NoReturn]":
    """Make a bar that shows the time left or, with no `total`, the time so far.

    On a terminal it is redrawn in place, and erased when it is closed. A file or a pipe cannot be
    redrawn: it gets a line now and then if `log` is true, and otherwise nothing.
    """
    from tqdm import tqdm  # each bot's process loads this module too, and draws no bar

    tqdm.set_lock(RLock())  # its own is a semaphore of the system's, which a kill would leave
    options: dict[str, Any] = {}
    if not sys.stderr.isatty():
        options = {"file": _LogLines(), "delay": LOG_SECONDS, "mininterval": LOG_SECONDS}
        options["disable"] = not log
    return tqdm(
        desc=title,
        total=total,
        bar_format=form or (_WITH_A_SHARE if total else _WITH_NO_END),
        leave=False,
        miniters=0,  # the time moves on even while the count does not
        smoothing=0,  # results come in bursts, so the time left goes by the pace of the whole run
        **options,
    )


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Give a function that shows one line of text in place of the last, on a terminal only."""
    with bar("", None, log=False, form="{desc}") as line:
        yield line.set_description_str


class Stages:
    """This shows a bar for each stage of a back-up or a restore. Use it in a `with` block."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, stage: str, share: float | None) -> None:
        """Show how much of a stage is done. With no share, show only that the work goes on."""
        if self._bar is None or stage != self._stage:
            self.__exit__()
            self._stage, self._bar = stage, bar(stage, None if share is None else 100, log=True)
        self._bar.update(int(100 * min(share or 0, 1)) - self._bar.n)
