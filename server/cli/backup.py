"""This is `four-colors backup`, which copies a store."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from asyncio import new_event_loop
from collections.abc import Coroutine
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from server.admin.backup import back_up, dated
from server.cli.progress import Stages
from server.settings import Settings

T = TypeVar("T")


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "copy", metavar="COPY", help="a folder for a dated copy, or a file to write"
    )
    Settings.add_flags(parser, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    settings = Settings.read(flags, os.environ)
    if sys.platform != "win32":
        os.nice(10)  # moves come first
    copy = Path(os.path.expanduser(flags.copy))
    with Stages() as stages:
        if copy.is_dir() or flags.copy.endswith(("/", os.sep)):
            copy = run_until_stopped(dated.add_by_hand(settings, copy, stages))
        else:
            run_until_stopped(back_up(settings, copy, stages))
    print(f"Copied and checked: {copy} ({copy.stat().st_size / 1e6:.1f} MB).")


def run_until_stopped(work: Coroutine[Any, Any, T]) -> T:
    """Run a back-up or a restore so that Ctrl-C or SIGTERM stops it and clears its draft away.

    `asyncio.run` would hold Ctrl-C back until SQLite had finished.
    """
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with closing(new_event_loop()) as loop:
        task = loop.create_task(work)
        try:
            return loop.run_until_complete(task)
        finally:
            if task.cancel():
                with suppress(BaseException):
                    loop.run_until_complete(task)
