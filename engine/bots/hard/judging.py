"""The hard bot's opinion of someone else's move, from what they could see."""

from math import inf
from operator import attrgetter
from typing import Final, NamedTuple

from engine.bots.hard import Option, best_move, weigh
from engine.bots.hard.reasons import Reason, for_review
from engine.facts import Draw, Keep, Move, Play
from engine.sight import Sight

CLEARLY_BETTER: Final = 14.0  # in the network's scores; `tools.review_worth` shows what that wins


class Verdict(NamedTuple):
    better: Move
    reason: Reason
    gap: float  # 0 if the move was the best


def judge(sight: Sight, move: Move) -> Verdict | None:
    """None where there was no choice, or none that the bot has learned to weigh."""
    if not sight.playable or sight.penalty or sight.turn != sight.seat:
        return None
    advised = best_move(sight)
    passing = any(isinstance(each, Draw | Keep) for each in (move, advised))
    options = weigh(sight, passing=passing)
    made, best = (_option_for(options, each) for each in (move, advised))
    if not made or not best or len(options) < 2:
        return None
    if len(sight.hand) == 1 and not isinstance(move, Play):
        return Verdict(advised, for_review(sight, advised, move), inf)
    gap = max(0.0, best.score - made.score) if len(sight.hand) > 1 else 0.0
    return Verdict(advised, for_review(sight, advised, move), gap)


def _option_for(options: list[Option], move: Move) -> Option | None:
    def what(move: Move) -> object:
        return (move.card, move.color) if isinstance(move, Play) else type(move)

    alike = (option for option in options if what(option.move) == what(move))
    return max(alike, key=attrgetter("score"), default=None)
