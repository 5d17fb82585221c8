"""Strategies that look no further than the hand and the next player."""

from random import Random

from engine.bots import house
from engine.cards import (
    COLOR,
    COLORS,
    DRAW_TWO,
    FACE,
    POINTS,
    REVERSE,
    SKIP,
    WILD,
    WILD_FOUR,
    Card,
    Cards,
    Color,
    is_number,
)
from engine.facts import Challenge, Draw, Keep, Move, Play
from engine.sight import Sight


def at_random(sight: Sight, rng: Random) -> Move:
    if not sight.playable:
        return (
            Challenge(sight.seat)
            if "challenge" in sight.can and rng.random() < 0.5
            else Draw(sight.seat)
        )
    card = rng.choice(house.sensible(sight).playable)
    target = rng.choice(sight.opponents) if card in sight.swaps else None
    color = None if COLOR[card] else rng.choice(COLORS)
    others = sight.companions.get(card, ())
    also = tuple(rng.sample(others, len(others))) if others else ()
    return Play(sight.seat, card, color, target, call=True, also=also)


def by_tips(sight: Sight, rng: Random) -> Move:
    """Attack a short hand; otherwise shed points from the longest colour, and save wilds."""

    def worth(card: Card) -> int:
        return (
            POINTS[card] + 10 * held(sight.hand, COLOR[card]) + 30 * house.cards_saved(sight, card)
        )

    if not sight.playable:
        return Challenge(sight.seat) if house.should_challenge(sight, rng) else Draw(sight.seat)
    if house.keeps_for_last(sight):
        return Keep(sight.seat)
    sight = house.sensible(sight)
    candidates = _attacks(sight) or sight.playable
    if colored := [card for card in candidates if COLOR[card]]:
        return _play(sight, max(colored, key=worth))
    wild = WILD if WILD in candidates else WILD_FOUR
    return Play(sight.seat, wild, max(COLORS, key=lambda c: held(sight.hand, c)), call=True)


def saving(sight: Sight, rng: Random) -> Move:
    """A cautious player, as a yardstick: numbers go first, and a drawn wild is kept for later."""
    if "keep" in sight.can and sight.drawn and not COLOR[sight.drawn] and len(sight.hand) <= 3:
        return Keep(sight.seat)
    numbers = [card for card in house.sensible(sight).playable if is_number(card)]
    if not numbers or _attacks(sight) or house.keeps_for_last(sight):
        return by_tips(sight, rng)
    card = max(
        numbers, key=lambda card: (held(sight.hand, COLOR[card]), COLOR[card] == sight.color)
    )
    return _play(sight, card)


def half_at_random(sight: Sight, rng: Random) -> Move:
    return at_random(sight, rng) if rng.random() < 0.5 else by_tips(sight, rng)


def held(hand: Cards, color: Color | None) -> int:
    return sum(COLOR[card] == color for card in hand)


def _play(sight: Sight, card: Card) -> Play:
    target, also = house.swap_target(sight, card), house.taken_along(sight, card)
    return Play(sight.seat, card, target=target, call=True, also=also)


def _attacks(sight: Sight) -> list[Card]:
    if sight.counts[sight.next_seat] <= 2:
        skips = (SKIP, REVERSE) if len(sight.seats) == 2 else (SKIP,)
        for faces in ((DRAW_TWO,), skips, (WILD_FOUR,)):
            if cards := [card for card in sight.playable if FACE[card] in faces]:
                return cards
    return []
