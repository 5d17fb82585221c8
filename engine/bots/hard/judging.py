"""The hard bot's opinion of someone else's move, from what they could see."""

from math import inf
from operator import attrgetter
from typing import Final, Literal, NamedTuple, TypeAlias

from engine.bots import house
from engine.bots.hard import Option, Reason, advise, reason, weigh
from engine.cards import COLOR, POINTS, is_number
from engine.facts import Draw, Keep, Move, Play
from engine.sight import Sight

Why: TypeAlias = Reason | Literal["shed", "shed_points", "save_wild", "save_action", "keep_hand"]

CLEARLY_BETTER: Final = 14.0  # in the network's scores; `tools.review_worth` shows what that wins


class Verdict(NamedTuple):
    better: Move
    why: Why
    gap: float  # 0 if the move was the best


def judge(sight: Sight, move: Move) -> Verdict | None:
    """None where there was no choice, or none that the bot has learned to weigh."""
    if not sight.playable or sight.penalty or sight.turn != sight.seat:
        return None
    advised = advise(sight).move
    passing = any(isinstance(each, Draw | Keep) for each in (move, advised))
    options = weigh(sight, passing=passing)
    made, best = (_option_for(options, each) for each in (move, advised))
    if not made or not best or len(options) < 2:
        return None
    if len(sight.hand) == 1 and not isinstance(move, Play):
        return Verdict(advised, "go_out", inf)
    gap = max(0.0, best.score - made.score) if len(sight.hand) > 1 else 0.0
    return Verdict(advised, _why(sight, made, best), gap)


def _option_for(options: list[Option], move: Move) -> Option | None:
    def what(move: Move) -> object:
        return (move.card, move.color) if isinstance(move, Play) else type(move)

    alike = (option for option in options if what(option.move) == what(move))
    return max(alike, key=attrgetter("score"), default=None)


def _why(sight: Sight, made: Option, best: Option) -> Why:
    """The plainest way in which the better move differs."""
    played = made.move.card if isinstance(made.move, Play) else None
    better = best.move.card if isinstance(best.move, Play) else None
    if not played:
        return "shed"
    if house.cards_saved(sight, played) < (house.cards_saved(sight, better) if better else 0):
        return "swap" if better and house.cards_saved(sight, better) > 0 else "keep_hand"
    if not COLOR[played] and (not better or COLOR[better]):
        return "save_wild"
    if not better:
        return "hold_on"
    plain, was, now = reason(sight, best, 2), made.outlook, best.outlook
    danger = min(sight.counts[seat] for seat in sight.opponents) <= 3
    reasons: dict[Why, bool] = {
        "chain": plain == "chain" and not (was.moves_again and was.chain_goes_out),
        "attack": plain == "attack" and is_number(played),
        "shed_points": danger and POINTS[better] >= POINTS[played] + 10,
        "save_action": is_number(better) and not is_number(played) and not danger,
        "again": now.moves_again > was.moves_again,
        "they_lack": now.answerer_holds_this_color < min(0.5, was.answerer_holds_this_color - 0.2),
        "long_color": plain == "long_color"
        and now.cards_left_in_this_color > was.cards_left_in_this_color,
    }
    return next((why for why, holds in reasons.items() if holds), "shape")
