"""The trained weights: one hidden layer that scores a move from its features."""

from functools import cache
from importlib.resources import files
from operator import mul

import msgspec

from engine.bots.hard.features import Outlook, Situation


class Network:
    def __init__(self, weights: dict[str, list[float]]) -> None:
        self._bias, self._out = weights["bias"], weights["out"]
        self._shared = list(zip(*(weights[name] for name in Situation._fields), strict=True))
        self._own = list(zip(*(weights[name] for name in Outlook._fields), strict=True))

    def scores(self, situation: Situation, outlooks: list[Outlook]) -> list[float]:
        starts = [
            sum(map(mul, row, situation), bias)
            for row, bias in zip(self._shared, self._bias, strict=True)
        ]
        units = list(zip(self._own, starts, self._out, strict=True))
        return [
            sum(
                [
                    level * out
                    for row, start, out in units
                    if (level := sum(map(mul, row, outlook), start)) > 0
                ]
            )
            for outlook in outlooks
        ]


@cache
def _load(name: str) -> Network:
    return Network(msgspec.json.decode((files(__package__) / f"{name}.json").read_bytes()))


def network(players: int) -> Network:
    return _load("duel" if players == 2 else "crowd")
