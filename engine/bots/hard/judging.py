"""The hard bot's opinion of someone else's move, from what they could see."""

from math import inf
from operator import attrgetter
from typing import Final, NamedTuple

from engine.bots import house
from engine.bots.hard import Option, best_move, weigh
from engine.bots.hard.foresight import giver_of
from engine.bots.hard.reasons import Reason, for_review
from engine.facts import Draw, Keep, Move, Play
from engine.sight import Sight

CLEARLY_BETTER: Final = 14.0  # in the network's scores; `tools.review_worth` shows what that wins


class Verdict(NamedTuple):
    better: Move
    reason: Reason
    gap: float  # 0 if the move was the best


def judge(sight: Sight, move: Move) -> Verdict | None:
    """Compare a move with the bot's own.

    Give None where there was no choice, or none that the bot has learned to weigh.
    """
    if not sight.playable or sight.penalty or sight.turn != sight.seat:
        return None
    advised = best_move(sight)
    passing = any(isinstance(each, Draw | Keep) for each in (move, advised))
    options = weigh(sight, passing=passing, besides=move)
    made, best = (_option_for(sight, options, each) for each in (move, advised))
    if not made or not best or len(options) < 2:
        return None
    could_go_out = house.goes_out(sight, sight.playable[0])
    if could_go_out and not (isinstance(move, Play) and len(move.cards) == len(sight.hand)):
        return Verdict(advised, for_review(sight, advised, move), inf)
    if isinstance(move, Play) and move.target not in (None, *sight.opponents):
        return None  # it has only ever swapped with opponents
    gap = 0.0 if could_go_out else max(0.0, best.score - made.score)
    return Verdict(advised, for_review(sight, advised, move), gap)


def _option_for(sight: Sight, options: list[Option], move: Move) -> Option | None:
    def what(move: Move) -> object:
        if isinstance(move, Play):
            return move.cards, move.color, giver_of(sight, move)
        return type(move)

    alike = (option for option in options if what(option.move) == what(move))
    return max(alike, key=attrgetter("score"), default=None)
