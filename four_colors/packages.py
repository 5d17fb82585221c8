"""Our packages have names that a bot's author may well use too. Each side gets its own."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Final

_ROOT: Final = Path(__file__).resolve().parent.parent
NAMES: Final[tuple[str, ...]] = ("engine", "protocol", "server", "web_client")
_set_aside: dict[str, ModuleType] = {}


@contextmanager
def ours() -> Iterator[None]:
    """Imports in here find our packages, whatever is in the author's folder."""
    theirs = take([name for name in NAMES if name in sys.modules and not _is_ours(name)])
    sys.modules.update(_set_aside)
    sys.path.insert(0, str(_ROOT))
    try:
        yield
    finally:
        sys.path.remove(str(_ROOT))
        _make_way()
        hide([name for name in NAMES if name in theirs])
        sys.modules.update(theirs)


def take(names: Collection[str]) -> dict[str, ModuleType]:
    """Remove these modules from `sys.modules`, with their submodules."""
    found = [name for name in list(sys.modules) if name.partition(".")[0] in names] if names else []
    return {name: sys.modules.pop(name) for name in found}


def hide(names: Collection[str]) -> dict[str, ModuleType]:
    """As `take`, but `ours` can still find those that are ours."""
    own = take([name for name in names if name in NAMES and _is_ours(name)])
    _set_aside.update(own)
    return own | take(names)


def _make_way() -> None:
    """Free each name that the path has another module for. Ours that are loaded go on working."""
    for name in NAMES:
        spec = PathFinder.find_spec(name)
        if spec and foreign(spec.origin) and _is_ours(name):
            hide([name])


def _is_ours(name: str) -> bool:
    return _ROOT / name in map(_resolved, getattr(sys.modules.get(name), "__path__", ()))


@cache
def _resolved(folder: str) -> Path:
    return Path(folder).resolve()


def foreign(file: str | None) -> bool:
    ours = [_ROOT / name for name in NAMES]
    return file is not None and set(ours).isdisjoint(Path(file).resolve().parents)
