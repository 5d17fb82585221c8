"""This module spells out the moves that a view leaves open to the seat on turn."""

from collections.abc import Iterator, Mapping
from typing import Any, Final

from engine.cards import COLOR, COLORS, Card, Cards
from engine.house.same_number import selections
from engine.seats import drop
from four_colors.moves import Challenge, Draw, Keep, Move, Play

PLAIN: Final[dict[str, Move]] = {"draw": Draw(), "keep": Keep(), "challenge": Challenge()}
_PLAYS: Final = {
    card: (Play(card),) if color else tuple(Play(card, each) for each in COLORS)
    for card, color in COLOR.items()
}


def legal_moves(own: Mapping[str, Any], seats: tuple[int, ...]) -> list[Move]:
    """List each legal move once. `own` holds the fields of the view of the seat on turn."""
    moves: list[Move] = []
    swaps, last = own.get("swaps", ()), None
    for card in own["playable"]:
        if card != last:  # twins lie together
            moves += _swaps(card, (), drop(seats, own["you"])) if card in swaps else _PLAYS[card]
        last = card
    if own.get("companions"):
        moves += _several(own, drop(seats, own["you"]))
    for name in own["can"]:
        if name in PLAIN:
            moves.append(PLAIN[name])
    return moves


def _swaps(card: Card, also: Cards, others: tuple[int, ...]) -> list[Play]:
    return [Play(card, None, seat, also) for seat in others]


def _several(own: Mapping[str, Any], others: tuple[int, ...]) -> Iterator[Play]:
    for card, companions in own["companions"].items():
        for also in selections(companions):
            if card in own.get("swaps", ()) and len(own["hand"]) > 1 + len(also):
                yield from _swaps(card, also, others)
            else:
                yield Play(card, also=also)
