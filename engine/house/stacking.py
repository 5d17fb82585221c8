"""`stacking`: a draw card may answer its own kind, and pass the growing penalty on.

`cross_stacking`: so may the other kind, where it would fit anyway.
"""

from typing import Final

from engine.cards import DECK, DRAW_TWO, FACE, PENALTY, WILD_FOUR, Card
from engine.house.rule import HouseRule
from engine.round import Round

_KINDS: Final = {face: frozenset(card for card in DECK if FACE[card] == face) for face in PENALTY}


def holds_penalty_open(round: Round) -> bool:
    """Say whether the next player gets a turn in which to answer a penalty.

    They get it even if they hold no answer, because serving it at once would show that.
    """
    return round.rules.stacking


def answers(round: Round) -> frozenset[Card]:
    """What may be played on an open penalty."""
    own_kind = _KINDS[FACE[round.top]]
    if round.rules.cross_stacking:
        return own_kind | {WILD_FOUR, f"{round.color}{DRAW_TWO}"}
    return own_kind


RULE = HouseRule(
    in_force=lambda rules: rules.stacking,
    fitting=[lambda round, _, fit: answers(round) if round.penalty else fit],
    holds_penalty_open=[holds_penalty_open],
)
