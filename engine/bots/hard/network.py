"""The trained weights: one hidden layer that scores a move from its features.

A feature's weights for all the units are packed side by side into one long integer. One
multiplication then serves every unit, which makes plain Python several times as quick.
"""

import struct
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import repeat
from operator import mul
from typing import Final

import msgspec

from engine.bots.hard.features import Outlook, Position, Situation

_WEIGHT_STEPS: Final = 1000
_FEATURE_STEPS: Final = 4096
_UNIT_BITS: Final = 32
_ZERO: Final = 1 << _UNIT_BITS - 1  # so that a negative unit borrows nothing from the next


def _packed(values: Sequence[float], steps: int) -> int:
    return sum(round(value * steps) << unit * _UNIT_BITS for unit, value in enumerate(values))


def _weighted(rows: list[int], features: Sequence[float], start: int) -> int:
    terms = zip(rows, features, strict=True)
    return sum([row * int(value * _FEATURE_STEPS) for row, value in terms if value], start)


class Network:
    """A feature of rules that it never met has no weights."""

    def __init__(self, weights: dict[str, list[float]]) -> None:
        steps, units = _WEIGHT_STEPS * _FEATURE_STEPS, len(weights["out"])
        self._bias = _packed(weights["bias"], steps) + _packed([_ZERO] * units, 1)
        self._shared, self._own = (
            [_packed(weights.get(name, ()), _WEIGHT_STEPS) for name in features._fields]
            for features in (Situation, Outlook)
        )
        self._out = [weight / steps for weight in weights["out"]]
        self._at_rest, self._lanes = _ZERO * sum(self._out), struct.Struct(f"<{units}I")

    def scores(self, situation: Situation, outlooks: list[Outlook]) -> list[float]:
        start = _weighted(self._shared, situation, self._bias)
        return [self._score(_weighted(self._own, outlook, start)) for outlook in outlooks]

    def _score(self, packed: int) -> float:
        units = self._lanes.unpack(packed.to_bytes(self._lanes.size, "little"))
        score: float = sum(map(mul, self._out, map(max, units, repeat(_ZERO))))
        return score - self._at_rest


@cache
def _load(name: str) -> Network:
    return Network(msgspec.json.decode((files(__package__) / f"{name}.json").read_bytes()))


def network(at: Position) -> Network:
    party = "party_" if at.stacking or at.seven_zero or at.jump_in else ""
    return _load("teams" if at.teams else party + ("duel" if at.players == 2 else "crowd"))
