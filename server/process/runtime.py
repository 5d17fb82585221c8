"""This module sets a process up to hold thousands of sockets."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypeVar

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """Run a program's main coroutine, on uvloop if that is installed, with fewer collections."""
    gc.freeze()  # what is loaded by now never needs collecting
    gc.set_threshold(10_000)  # a burst of moves is short-lived, and frees itself
    # Run inside an `except ImportError`, every later traceback would begin with that error.
    if not find_spec("uvloop"):
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


def raise_open_file_limit() -> int | None:
    """Raise the limit on open files, and so on sockets, as far as it will go.

    It gives the limit that now holds, or None where the system has none.
    """
    if sys.platform == "win32":
        return None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no ceiling, but refuses more than its own.
    for wanted in (hard, 1_048_576, 61_440, 24_576, 10_240):
        if wanted > soft >= 0:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
    return soft if soft >= 0 else None
