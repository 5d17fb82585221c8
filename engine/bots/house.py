"""Common sense about house rules, shared by the strategies."""

from random import Random
from typing import Final

from msgspec import structs

from engine.cards import FACE, Card, is_number, without
from engine.seats import next_seat
from engine.sight import Sight

# A right challenge swings eight cards and a turn, and a wrong one costs two. But most Wild Draw
# Fours are honest, so it pays only against a long hand, which is likely to hold the colour.
_SUSPICIOUS_HAND: Final = 6
_NEARLY_OUT: Final = 2


def sensible(sight: Sight) -> Sight:
    """Without the cards that would hurt a partner or spoil the finish, if another will do."""
    if not (sight.rules.teams or sight.rules.finish_on == "number"):
        return sight
    cards = sight.playable
    for harms in (_hits_partner, _spoils_the_finish):
        cards = tuple([card for card in cards if not harms(sight, card)]) or cards
    return structs.replace(sight, playable=cards)


def keeps_for_last(sight: Sight) -> bool:
    return bool(sight.drawn and "keep" in sight.can and _spoils_the_finish(sight, sight.drawn))


def would_jump_in(sight: Sight) -> bool:
    if not sight.playable or sight.turn == sight.partner:
        return False
    twin = sight.playable[0]
    return not (_hits_partner(sight, twin) or _spoils_the_finish(sight, twin))


def _hits_partner(sight: Sight, card: Card) -> bool:
    """Cards act on an opponent, but a 0 would pass the partner's short hand to one."""
    rotates = sight.rules.seven_zero and FACE[card] == "0" and len(sight.hand) > 1
    return rotates and sight.partner is not None and sight.counts[sight.partner] <= _NEARLY_OUT


def _spoils_the_finish(sight: Sight, card: Card) -> bool:
    if sight.rules.finish_on != "number" or not 1 < len(sight.hand) <= 4 or not is_number(card):
        return False
    return not any(map(is_number, without(sight.hand, card)))


def swap_target(sight: Sight, card: Card) -> int | None:
    """The shortest hand of an opponent, if this card swaps."""
    if card not in sight.swaps:
        return None
    return min(sight.opponents, key=lambda seat: sight.counts[seat])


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
