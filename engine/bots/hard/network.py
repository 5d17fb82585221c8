"""The trained weights: one hidden layer that scores a move from its features."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import itemgetter, mul

import msgspec

from engine.bots.hard.features import Outlook, Position, Situation


class _Layer:
    """The weights of some features, by unit. Those of rules that it never met are left out."""

    def __init__(self, weights: dict[str, list[float]], features: Sequence[str]) -> None:
        used = [name for name in features if name in weights]
        self.inputs = itemgetter(*map(features.index, used))
        self.rows = list(zip(*(weights[name] for name in used), strict=True))


class Network:
    def __init__(self, weights: dict[str, list[float]]) -> None:
        self._bias, self._out = weights["bias"], weights["out"]
        self._shared = _Layer(weights, Situation._fields)
        self._own = _Layer(weights, Outlook._fields)

    def scores(self, situation: Situation, outlooks: list[Outlook]) -> list[float]:
        shared = self._shared.inputs(situation)
        starts = [
            sum(map(mul, row, shared), bias)
            for row, bias in zip(self._shared.rows, self._bias, strict=True)
        ]
        units = list(zip(self._own.rows, starts, self._out, strict=True))
        return [
            sum(
                [
                    level * out
                    for row, start, out in units
                    if (level := sum(map(mul, row, own), start)) > 0
                ]
            )
            for own in map(self._own.inputs, outlooks)
        ]


@cache
def _load(name: str) -> Network:
    return Network(msgspec.json.decode((files(__package__) / f"{name}.json").read_bytes()))


def network(at: Position) -> Network:
    party = "party_" if at.stacking or at.seven_zero or at.jump_in else ""
    return _load("teams" if at.teams else party + ("duel" if at.players == 2 else "crowd"))
