"""While a bot runs, the working folder and the names of modules are its own.

This keeps bots from being mixed up. It is no sandbox.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import ClassVar

from four_colors import packages


class Imports:
    """This holds one bot's own modules, and swaps them in for as long as its code runs.

    So two bots can each have a `helpers.py`, and neither gets the other's.
    """

    _lock: ClassVar = Lock()
    _current: ClassVar["Imports | None"] = None

    def __init__(self, folder: Path, names: set[str]) -> None:
        """Take the `names` of the modules and packages in `folder`. They come before all others."""
        self._folder, self._names = str(folder), names
        self._modules: dict[str, ModuleType] = {}
        self._path = [*sys.path, self._folder]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Find one of the bot's own modules. Python calls this while the bot is active."""
        spec = PathFinder.find_spec(name, [self._folder]) if name in self._names else None
        if spec and spec.submodule_search_locations:  # or it would be sought on sys.path again
            spec.submodule_search_locations = [os.path.join(self._folder, name)]
        return spec

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make the working folder, `sys.path` and `sys.modules` the bot's for a block."""
        with self._lock:
            if Imports._current:  # it hangs, in a thread that was abandoned
                Imports._current._leave()
            self._enter()
        try:
            yield
        finally:
            with self._lock:
                if Imports._current is self:
                    self._leave()

    def _enter(self) -> None:
        self._outer_folder, self._outer_path = os.getcwd(), sys.path
        os.chdir(self._folder)
        self._hidden = packages.hide(self._names & sys.modules.keys())
        sys.modules.update(self._modules)
        sys.path = self._path
        sys.meta_path.insert(0, self)
        self._count, Imports._current = len(sys.modules), self

    def _leave(self) -> None:
        """Take the bot's modules out again, and put back whatever they had hidden."""
        self._path, sys.path, Imports._current = sys.path, self._outer_path, None
        with suppress(ValueError):
            sys.meta_path.remove(self)
        if len(sys.modules) == self._count:
            for name in self._modules:
                sys.modules.pop(name, None)
        else:
            self._modules = packages.take(self._names | self._found_on_its_path())
        for place in self._path:
            if not os.path.isabs(place):  # "lib" is another folder for the next bot
                sys.path_importer_cache.pop(place, None)
        sys.modules.update(self._hidden)
        os.chdir(self._outer_folder)

    def _found_on_its_path(self) -> set[str]:
        """Name the modules that came from folders which the bot added to `sys.path`."""
        added = {os.path.abspath(place) for place in self._path if place not in self._outer_path}
        found = set()
        for name, module in list(sys.modules.items()):
            if "." not in name and (spec := getattr(module, "__spec__", None)) is not None:
                file = spec.origin if spec.has_location else None
                source = next(iter(spec.submodule_search_locations or ()), file)
                if source and os.path.dirname(os.path.abspath(source)) in added:
                    found.add(name)
        return found - {"four_colors", *packages.NAMES}
