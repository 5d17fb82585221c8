"""Copy any store to one SQLite file. It is safe while the server runs."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from asyncio import new_event_loop
from collections.abc import Coroutine
from contextlib import closing, suppress
from typing import Any

from server.backup import back_up
from server.cli.output import Stages, print_names
from server.settings import Settings
from server.store.sqlite.file import sqlite_path


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("copy", metavar="COPY", type=sqlite_path, help="the file to write")
    Settings.add_flags(parser, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    if sys.platform != "win32":
        os.nice(10)  # moves come first
    with Stages() as stages:
        run_until_stopped(back_up(settings, flags.copy, stages))
    print_names(f"Copied and checked: {flags.copy} ({flags.copy.stat().st_size / 1e6:.1f} MB).")


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """A signal clears the draft away. `asyncio.run` would hold Ctrl-C until SQLite had finished."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with closing(new_event_loop()) as loop:
        task = loop.create_task(work)
        try:
            loop.run_until_complete(task)
        finally:
            if task.cancel():
                with suppress(BaseException):
                    loop.run_until_complete(task)
