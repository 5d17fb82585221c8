"""This module spells out the moves that a view leaves open to the seat on turn."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

from engine.cards import COLOR, COLORS
from engine.house.same_number import selections
from four_colors.moves import Challenge, Draw, Keep, Move, Play

PLAIN: Final[dict[str, Move]] = {"draw": Draw(), "keep": Keep(), "challenge": Challenge()}
_PLAYS: Final = {
    card: (Play(card),) if color else tuple(Play(card, each) for each in COLORS)
    for card, color in COLOR.items()
}


def legal_moves(own: Mapping[str, Any], seats: Sequence[int]) -> list[Move]:
    """List each legal move once. `own` holds the fields of the view of the seat on turn."""
    others = [seat for seat in seats if seat != own["you"]]
    moves: list[Move] = []
    for card in dict.fromkeys(own["playable"]):
        if card in own["swaps"]:
            moves += [Play(card, None, other) for other in others]
        else:
            moves += _PLAYS[card]
    if own["companions"]:
        moves += _several(own, others)
    return moves + [PLAIN[name] for name in own["can"] if name in PLAIN]


def _several(own: Mapping[str, Any], others: Sequence[int]) -> Iterator[Play]:
    for card, companions in own["companions"].items():
        for also in selections(companions):
            swaps = card in own["swaps"] and len(own["hand"]) > 1 + len(also)
            yield from (Play(card, None, seat, also) for seat in (others if swaps else [None]))
