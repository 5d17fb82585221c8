"""A bot file: ordinary Python with one function, `choose(view, events)`."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from engine import facts as f
from engine.cards import COLOR, COLORS
from four_colors import moves, packages
from protocol.view import View

Choose: TypeAlias = Callable[[View, list[dict[str, Any]]], object]

_PLAIN_MOVES: dict[type, Callable[[int], f.Move]] = {
    moves.Draw: f.Draw,
    moves.Keep: f.Keep,
    moves.Challenge: f.Challenge,
}


class BadBot(Exception):
    """The message says what the bot did."""


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def name_of(bot: str) -> str:
    return Path(bot).stem


def load(file: str) -> Choose:
    """Afresh each time, with the modules beside it, so that no two bots share one."""
    path = Path(file).resolve()
    folder, before = path.parent, set(sys.modules)
    sys.path[:] = [str(folder), *(place for place in sys.path if place != str(folder))]
    packages.make_way()
    module = sys.modules[f"bot file {path}"] = ModuleType(f"bot file {path}")
    module.__file__ = str(path)
    _guarded(lambda: exec(compile(path.read_bytes(), path, "exec"), vars(module)))
    for name in [name for name in sys.modules if name not in before or name in packages.NAMES]:
        top = folder / name.partition(".")[0]
        source = Path(getattr(sys.modules[name], "__file__", None) or "")
        if (source == Path(f"{top}.py") or top in source.parents) and packages.foreign(str(source)):
            del sys.modules[name]
    choose: Choose | None = getattr(module, "choose", None)
    if not callable(choose):
        raise BadBot("has no function choose(view, events)")
    return choose


def ask(choose: Choose, view: View, events: list[dict[str, Any]]) -> f.Move:
    """The move is well formed. Whether it is legal is for the engine to say."""
    move, seat = _guarded(lambda: choose(view, events)), view.you or 0
    if plain := _PLAIN_MOVES.get(type(move)):
        return plain(seat)
    if not isinstance(move, moves.Play):
        raise BadBot(f"answered {move!r:.200}, which is not one of four_colors.moves")
    if move.card not in view.playable:
        raise BadBot(f"made an illegal move, {move!r:.200}: that card is not in view.playable")
    color = move.color if not COLOR[move.card] and move.color in COLORS else None
    target = move.target if move.card in view.swaps and type(move.target) is int else None
    return f.Play(seat, move.card, color, target, call=True)


def position(view: View) -> str:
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


def _guarded(run: Callable[[], object]) -> object:
    try:
        return run()
    except (Exception, SystemExit) as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [
            frame
            for frame in report.stack
            if frame.filename != __file__ and not frame.filename.startswith("<frozen")
        ]
        raise BadBot("raised an error:\n" + "".join(report.format()).rstrip()) from None
