"""`stacking`: a draw card may answer its own kind, and pass the growing penalty on."""

from typing import Final

from engine.cards import DECK, FACE, PENALTY, Card
from engine.house.rule import HouseRule
from engine.round import Round

_KINDS: Final = {face: frozenset(card for card in DECK if FACE[card] == face) for face in PENALTY}


def holds_penalty_open(round: Round) -> bool:
    """Even for a player with no answer: serving it at once would show that they have none."""
    return round.rules.stacking


def answers(round: Round) -> frozenset[Card]:
    """What may be played on an open penalty."""
    return _KINDS[FACE[round.top]]


RULE = HouseRule(
    in_force=lambda rules: rules.stacking,
    fitting=lambda round, _, fit: answers(round) if round.penalty else fit,
    holds_penalty_open=holds_penalty_open,
)
