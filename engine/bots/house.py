"""Common sense about house rules, shared by the strategies."""

from random import Random
from typing import Final

from engine.cards import FACE, Card
from engine.seats import next_seat
from engine.sight import Sight

# A right challenge swings eight cards and a turn, and a wrong one costs two. But most Wild Draw
# Fours are honest, so it pays only against a long hand, which is likely to hold the colour.
_SUSPICIOUS_HAND: Final = 6


def swap_target(sight: Sight, card: Card) -> int | None:
    """The shortest other hand, if this card swaps."""
    if card not in sight.swaps:
        return None
    return min(sight.others, key=lambda seat: sight.counts[seat])


def cards_saved(sight: Sight, card: Card) -> int:
    """How much shorter a hand this card would bring, beyond the card itself."""
    left = len(sight.hand) - 1
    if (target := swap_target(sight, card)) is not None:
        return left - sight.counts[target]
    if sight.rules.seven_zero and FACE[card] == "0" and left:
        return left - sight.counts[next_seat(sight.seats, sight.seat, -sight.direction)]
    return 0


def should_challenge(sight: Sight, rng: Random) -> bool:
    if sight.suspect is None or "challenge" not in sight.can:
        return False
    return sight.counts[sight.suspect] >= _SUSPICIOUS_HAND and rng.random() < 0.5
