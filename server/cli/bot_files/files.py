"""This module finds, names and loads bots.

A bot is a Python file with a function `choose(view, events)`, or a folder that has such a file.
"""

import os
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, Final, TypeAlias

from engine import facts as f
from engine.bots import STRATEGIES
from engine.cards import COLOR, COLORS
from four_colors import moves, packages
from protocol.view import View
from server.cli.bot_files.imports import Imports

Events: TypeAlias = list[dict[str, Any]]

_OFFERS_CHOOSE: Final = re.compile(rb"^[^\w\s#]*(def |from .* import .*)?\bchoose\b", re.MULTILINE)
_AS_UTF_8: Final = "Python cannot read that: save it as UTF-8"
_PLAIN_MOVES: dict[type, Callable[[int], f.Move]] = {
    moves.Draw: f.Draw,
    moves.Keep: f.Keep,
    moves.Challenge: f.Challenge,
}


class BadBot(Exception):
    """A bot cannot be loaded, raised an error, or gave a bad answer.

    The message says which, in words that follow the bot's name.
    """


class Bot:
    """This is a loaded bot file, for one seat.

    Call only one bot at a time, because each takes over the working folder and the imports.
    """

    def __init__(self, file: Path) -> None:
        self.file = file
        self._imports = Imports(file.parent, names := _modules_beside(file))
        name = file.stem if file.stem in names else f"bot file {file.stem}"
        names.add(name)
        self._module = module = ModuleType(name)
        module.__file__ = str(file)
        source = file.read_bytes()
        if b"\0" in source:
            raise BadBot(f"is saved as UTF-16, or is not text. {_AS_UTF_8}")

        def run() -> None:
            sys.modules[name] = module
            exec(compile(source, file, "exec"), vars(module))

        self._guarded(run)
        if not callable(getattr(module, "choose", None)):
            raise BadBot("has no function choose(view, events)")
        self.hears_the_end = hasattr(module, "round_over")

    def choose(self, view: View, events: Events) -> f.Move:
        """Ask the bot for its move, or raise `BadBot`.

        The move is well formed. Whether it is legal is for the engine to say.
        """
        move: f.Move = self._guarded(lambda: _checked(self._module.choose(view, events), view))
        return move

    def round_over(self, view: View, events: Events) -> None:
        if self.hears_the_end:
            self._guarded(lambda: self._module.round_over(view, events))

    def _guarded(self, run: Callable[[], Any]) -> Any:
        """Run the bot's code among its own imports, and turn whatever it raises into `BadBot`."""
        try:
            with self._imports.active():
                return run()
        except BadBot:
            raise
        except BaseException as error:
            raise BadBot(f"raised an error:\n{_authors_traceback(error)}") from None


def is_file(name: str) -> bool:
    """Say whether a name stands for a bot's file or folder, and not for a built-in bot.

    Any file that exists does, so that a stray one among a contest's entries is only left out.
    A folder that has a built-in bot's name is given as ./hard.
    """
    return name.lower().endswith(".py") or (name.lower() not in STRATEGIES and os.path.exists(name))


def name_of(bot: str) -> str:
    """Give a bot's short name, which is that of its file or folder."""
    return _parts(bot)[-1]


def names_of(bots: Sequence[str]) -> list[str]:
    """Give the bots short names that differ, even where case is ignored.

    For example, ana/bot.py and ben/bot.py are ana and ben. Where no folder tells two apart, they
    are numbered.
    """
    paths, names = [_parts(bot) for bot in bots], []
    for path in paths:
        rivals = [other for other in paths if other != path and _same(other[-1], path[-1])]
        depths = range(1, len(path) + 1)
        apart = (n for n in depths if not any(_same(other[-n:][0], path[-n]) for other in rivals))
        names.append(path[-next(apart, 1)])
    counts = Counter(name.casefold() for name in names)
    taken = set(counts)
    for place, name in enumerate(names):
        if counts[name.casefold()] > 1:
            number = 1
            while f"{name} {number}".casefold() in taken:
                number += 1
            names[place] = f"{name} {number}"
            taken.add(names[place].casefold())
    return names


def load(path: str) -> Bot:
    """Load a bot, or raise `BadBot`. It is loaded afresh, so that no two seats share anything."""
    try:
        return Bot(main_file(path).resolve())
    except OSError as error:
        raise BadBot(f"cannot be read: {error.strerror}") from None


def main_file(bot: str) -> Path:
    """Find the file that plays for a bot.

    In a folder that is bot.py, or the only file with `choose`, or main.py among several such files.
    """
    path = Path(bot)
    if not path.is_dir():
        if path.suffix.lower() != ".py":
            raise BadBot("is neither a file that ends in .py nor a folder")
        return path
    inside = sorted(one for one in path.iterdir() if not one.name.startswith((".", "__MACOSX")))
    sources = [one for one in inside if one.suffix.lower() == ".py" and one.is_file()]
    found = [one for one in sources if one.name.lower() == "bot.py"]
    found = found or [one for one in sources if _offers_choose(one)]
    found = [one for one in found if one.name.lower() == "main.py"] or found
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(one.name for one in found)
        raise BadBot(f"has several files with choose ({names}): call the one that plays bot.py")
    folders = [one for one in inside if one.is_dir() and not one.is_symlink()]
    if not sources and len(folders) == 1:  # as an archive unpacks
        return main_file(str(folders[0]))
    raise BadBot("has no bot.py, and no other .py file with a function choose(view, events)")


def position(view: View) -> str:
    """Describe a view in three lines, for the report of a fault."""
    others = [
        f"seat {seat} holds {who.cards}"
        for seat, who in view.seats.items()
        if seat != str(view.you)
    ]
    facing = f", facing +{view.penalty}" * bool(view.penalty)
    drawn = f", having drawn {view.drawn}" * bool(view.drawn)
    can = ", ".join(view.can) or "only play"
    return (
        f"  top card {view.top}, colour {view.color or 'any'}{facing}{drawn}; {', '.join(others)}\n"
        f"  seat {view.you}'s hand: {' '.join(view.hand)}\n"
        f"  playable: {' '.join(view.playable) or 'nothing'}; can: {can}"
    )


def _checked(move: object, view: View) -> f.Move:
    """Turn a bot's answer into the engine's move, or raise `BadBot` if it cannot be one."""
    seat = view.you or 0
    if plain := _PLAIN_MOVES.get(type(move)):
        return plain(seat)
    if not isinstance(move, moves.Play):
        raise BadBot(f"answered {move!r:.200}, which is not one of four_colors.moves")
    if move.card not in view.playable:
        raise BadBot(f"made an illegal move, {move!r:.200}: that card is not in view.playable")
    color = None if COLOR[move.card] else move.color
    if not COLOR[move.card] and color not in COLORS:
        letters = ", ".join(map(repr, COLORS))
        raise BadBot(f"made an illegal move, {move!r:.200}: a wild's color is one of {letters}")
    target = move.target if move.card in view.swaps and len(view.seats) > 2 else None
    if target is not None and type(target) is not int:
        raise BadBot(f"made an illegal move, {move!r:.200}: target must be a seat, as an int")
    allowed = (view.companions or {}).get(move.card, ())
    if not isinstance(move.also, tuple | list) or any(
        move.also.count(card) > allowed.count(card) for card in move.also
    ):
        raise BadBot(f"made an illegal move, {move!r:.200}: view.companions does not allow `also`")
    return f.Play(seat, move.card, color, target, call=True, also=tuple(move.also))


def _parts(bot: str) -> tuple[str, ...]:
    """Split a bot's full path into its folders and its name, with no root and no `.py`."""
    if not is_file(bot):
        return (bot,)
    path = Path(os.path.abspath(bot))
    return (*path.parts[1:-1], path.stem if path.suffix.lower() == ".py" else path.name)


def _same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def _offers_choose(file: Path) -> bool:
    """Say whether a file's text seems to define or import `choose`. It is not run."""
    return bool(_OFFERS_CHOOSE.search(file.read_bytes().replace(b"\0", b"")))


def _modules_beside(file: Path) -> set[str]:
    """Name the modules and packages in a bot's folder that its imports should find first."""
    names = set()
    for one in file.parent.iterdir():
        if not one.stem.isidentifier() or one.stem in ("four_colors", "__main__"):
            continue
        standard = one.stem in sys.stdlib_module_names
        if os.path.isfile(one):  # a classmate's bot called random.py is nobody's module
            own = one.suffix == ".py" and not (standard and _offers_choose(one))
        elif os.path.isfile(one / "__init__.py"):
            own = one.name not in packages.NAMES or packages.foreign(str(one / "__init__.py"))
        else:  # as in Python, a plain folder gives way to a library of that name
            own = one.name in packages.NAMES and any(one.rglob("*.py"))
        if own:
            names.add(one.stem)
    return names


def _authors_traceback(error: BaseException) -> str:
    """Format an error with the loader's frames left out, so that the author sees their own."""
    report = traceback.TracebackException.from_exception(error)
    ours = ("<frozen", os.path.dirname(__file__) + os.sep)
    part: traceback.TracebackException | None = report
    while part:
        part.stack[:] = [frame for frame in part.stack if not frame.filename.startswith(ours)]
        part = part.__cause__ or part.__context__
    text = "".join(report.format()).rstrip()
    if "cannot contain null bytes" in text:
        text += f"\nThe module that it imports there seems to be saved as UTF-16. {_AS_UTF_8}"
    return text.encode(errors="replace").decode()
