"""What an entry prints in a tournament is kept for its author, and off the organiser's screen."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from io import FileIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

BYTES_KEPT: Final = 100_000


class Printouts:
    """This holds a temporary file for each bot, to which every process that runs it appends.

    A file also gets what libraries and child programs write, and outlasts a bot that hangs or dies.
    """

    def __init__(self, folder: Path, bots: Sequence[str]) -> None:
        self._files = {bot: folder / str(number) for number, bot in enumerate(bots)}
        for file in self._files.values():
            file.touch()

    def divert(self, bot: str) -> None:
        """Send all this process's output to a bot's file, until another bot's turn comes."""
        for standard in (1, 2):
            os.dup2(_appending(self._files[bot]).fileno(), standard)
        sys.stdout = sys.stderr = _unbuffered()

    def trim(self) -> None:
        """Cut each file to its bound, so that a bot that prints for ever cannot fill the disk."""
        for file in self._files.values():
            if file.stat().st_size > BYTES_KEPT:
                os.truncate(file, BYTES_KEPT)

    def read(self) -> dict[str, bytes]:
        """Give the start of what each bot has printed, if it has printed anything."""
        self.trim()
        return {bot: text for bot, file in self._files.items() if (text := file.read_bytes())}


@contextmanager
def printouts_of(bots: Sequence[str]) -> Iterator[Printouts]:
    """Keep what these bots print for the length of a block."""
    # On Windows, a program that a bot has started may still hold its file open.
    with TemporaryDirectory(prefix="four-colors-", ignore_cleanup_errors=True) as folder:
        yield Printouts(Path(folder), bots)


@cache
def _appending(file: Path) -> FileIO:
    return FileIO(file, "a")


@cache
def _unbuffered() -> TextIOWrapper:
    """Give a standard error that holds nothing back, so no half line goes to the next bot."""
    raw = FileIO(2, "w", closefd=False)
    return TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
