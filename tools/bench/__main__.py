"""Take measurements, and print them as Markdown tables.

A measurement is a module with `COLUMNS` and an asynchronous generator `rows`, which is given an
empty folder. Its keyword arguments are the sizes that `SIZE=NUMBER` can change. It needs Linux.
"""

import argparse
import inspect
import tempfile
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Final

from server.process import runtime
from tools.bench.support.figures import Row

# They run in this order, with the slowest near the end.
NAMES: Final = (
    *("idle", "home", "tables", "paced", "game", "features", "bot", "pace", "seating"),
    *("leaderboard", "player", "backup", "frames", "upkeep", "capacity", "restart"),
    *("page_load", "neighbours", "waits", "churn"),
)


def measurement(name: str) -> ModuleType:
    return import_module(f"tools.bench.{name}")


def sizes_of(name: str) -> dict[str, int]:
    _, *sizes = inspect.signature(measurement(name).rows).parameters.values()
    return {size.name: size.default for size in sizes}


def _describe(name: str, sizes: dict[str, int]) -> str:
    command = " ".join([name, *(f"{size}={number}" for size, number in sizes.items())])
    return f"`{command}`: {str(measurement(name).__doc__).splitlines()[0]}"


def _print_row(row: Row) -> None:
    print(f"| {' | '.join(map(str, row))} |", flush=True)


async def _print_table(name: str, sizes: dict[str, int]) -> None:
    module = measurement(name)
    print(f"{_describe(name, sizes)}\n")
    _print_row(module.COLUMNS)
    print(f"|{'---|' * len(module.COLUMNS)}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        async for row in module.rows(Path(folder), **sizes):
            _print_row(row)
    print()


def plan(words: list[str]) -> dict[str, dict[str, int]]:
    """Give the sizes of each measurement to take. A size changes every one that has it."""
    names = [word for word in words if "=" not in word] or list(NAMES)
    if unknown := [name for name in names if name not in NAMES]:
        raise ValueError(f"there is no measurement {unknown[0]!r}; --list names them")
    chosen = {name: sizes_of(name) for name in names}
    for size, _, number in (word.partition("=") for word in words if "=" in word):
        if not (having := [sizes for sizes in chosen.values() if size in sizes]):
            raise ValueError(f"none of these has a size {size!r}; --list names the sizes")
        if not number.isdecimal():
            raise ValueError(f"{size} must be a whole number, not {number!r}")
        for sizes in having:
            sizes[size] = int(number)
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.bench", description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", metavar="NAME | SIZE=NUMBER", help="default: all")
    parser.add_argument("--list", action="store_true", help="show the names and their sizes")
    options = parser.parse_args()
    try:
        chosen = plan(options.words)
    except ValueError as error:
        parser.error(str(error))
    runtime.raise_open_file_limit()
    for name, sizes in chosen.items():
        if options.list:
            print(_describe(name, sizes))
        else:
            runtime.run(_print_table(name, sizes))


if __name__ == "__main__":
    main()
