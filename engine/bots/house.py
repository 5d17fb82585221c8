"""Common sense about house rules, shared by the strategies."""

from random import Random
from typing import Final

from msgspec import structs

from engine.cards import COLOR, FACE, Card, Cards, is_number, without, without_all
from engine.house.same_number import on_top
from engine.seats import next_seat
from engine.sight import Sight

# A right challenge swings eight cards and a turn, and a wrong one costs two. But most Wild Draw
# Fours are honest, so it pays only against a long hand, which is likely to hold the colour.
_SUSPICIOUS_HAND: Final = 6
_NEARLY_OUT: Final = 2
_LAST_FEW: Final = 3  # cards left, among which a number is kept to go out on


def sensible(sight: Sight) -> Sight:
    """Give the sight less the playable cards that would hurt a partner or spoil the finish.

    If every playable card would, they all stay.
    """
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
    """Say whether this is a 0 that would pass the partner's short hand to an opponent."""
    rotates = sight.rules.seven_zero and FACE[card] == "0" and not goes_out(sight, card)
    return rotates and sight.partner is not None and sight.counts[sight.partner] <= _NEARLY_OUT


def _spoils_the_finish(sight: Sight, card: Card) -> bool:
    if sight.rules.finish_on != "number" or not is_number(card):
        return False
    left = without(sight.hand, card)
    return 0 < len(left) <= _LAST_FEW and not any(map(is_number, left))


def goes_out(sight: Sight, card: Card) -> bool:
    """Whether this card and its companions are the whole hand."""
    return len(sight.hand) == 1 + len(sight.companions.get(card, ()))


def worth_taking_along(sight: Sight, card: Card) -> Cards:
    """All of a card's companions, unless that would help an opponent or spoil the finish."""
    others = sight.companions.get(card, ())
    if not others or goes_out(sight, card):
        return others
    if sight.rules.seven_zero and FACE[card] in ("0", "7"):
        return ()  # what is left of the hand is about to be someone else's
    left = without_all(sight.hand, (card, *others))
    needs_a_number = sight.rules.finish_on == "number" and not any(map(is_number, left))
    return others[1:] if needs_a_number and len(left) <= _LAST_FEW else others


def taken_along(sight: Sight, card: Card) -> Cards:
    """The companions worth playing, ending on the colour of which most cards are left."""
    if not (others := worth_taking_along(sight, card)):
        return ()
    colors = [COLOR[each] for each in without_all(sight.hand, (card, *others))]
    return on_top(others, max(others, key=lambda top: colors.count(COLOR[top])))


def swap_target(sight: Sight, card: Card) -> int | None:
    """Choose the opponent with the shortest hand, if this card swaps hands."""
    if card not in sight.swaps or goes_out(sight, card):
        return None
    return min(sight.opponents, key=lambda seat: sight.counts[seat])


def cards_saved(sight: Sight, card: Card) -> int:
    """How much shorter a hand this card would bring, beyond the card itself."""
    if others := worth_taking_along(sight, card):
        return len(others)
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
