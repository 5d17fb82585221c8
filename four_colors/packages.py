"""Our packages have names that a bot's author may well use too. Each side gets its own."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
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
    taken = [n for n in NAMES if n in sys.modules and foreign(sys.modules[n].__file__)]
    theirs = {name: sys.modules.pop(name) for name in taken}
    sys.modules.update(_set_aside)
    sys.path.insert(0, str(_ROOT))
    try:
        yield
    finally:
        sys.path.remove(str(_ROOT))
        make_way()
        sys.modules.update(theirs)


def make_way() -> None:
    """Free each name that the path has another module for. Ours that are loaded go on working."""
    for name in NAMES:
        spec, loaded = PathFinder.find_spec(name), sys.modules.get(name)
        if spec and foreign(spec.origin) and loaded and not foreign(loaded.__file__):
            _set_aside[name] = sys.modules.pop(name)


def foreign(file: str | None) -> bool:
    ours = [_ROOT / name for name in NAMES]
    return file is not None and set(ours).isdisjoint(Path(file).resolve().parents)
