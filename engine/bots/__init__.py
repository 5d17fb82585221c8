"""Bots. A strategy turns what one seat can see into a move."""

from collections.abc import Callable
from random import Random
from typing import Final, Literal, TypeAlias

from engine.bots import hard, house, simple
from engine.facts import Move
from engine.sight import Sight

Level: TypeAlias = Literal["easy", "normal", "hard"]
Strategy: TypeAlias = Callable[[Sight, Random], Move]

STRATEGIES: Final[dict[str, Strategy]] = {
    "random": simple.at_random,
    "tips": simple.by_tips,
    "saver": simple.saving,
    "easy": simple.half_at_random,
    "normal": simple.by_tips,
    "hard": hard.choose,
}

# The share of last-card calls that each level forgets.
FORGETS: Final[dict[Level, float]] = {"easy": 0.5, "normal": 0.15, "hard": 0.0}

# The share of chances to catch or to jump in that each level notices.
NOTICES: Final[dict[Level, float]] = {"easy": 0.4, "normal": 0.75, "hard": 1.0}


def jumps_in(strategy: Strategy, sight: Sight) -> bool:
    """Only `hard` thinks of the hand that a swap would bring it."""
    if not house.would_jump_in(sight):
        return False
    return strategy is not hard.choose or house.cards_saved(sight, sight.playable[0]) >= 0
