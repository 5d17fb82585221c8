"""`same_number`: a number card may take others of its number along, and the last lands on top.

It changes what a play is, so `options` asks here directly and it has no `RULE`.
"""

from itertools import combinations

from engine.cards import FACE, Card, Cards, in_order, is_number, without
from engine.round import Round


def companions(round: Round, seat: int, card: Card) -> Cards:
    """The cards in hand that may follow a playable `card`. A jump-in takes none along."""
    if seat != round.turn or not is_number(card):
        return ()
    rest = without(round.hands[seat], card)
    return in_order(tuple([other for other in rest if FACE[other] == FACE[card]]))


def selections(cards: Cards) -> list[Cards]:
    """Each choice of some of `cards` and of the one on top. The rest keep their order."""
    chosen = (some for size in range(len(cards)) for some in combinations(cards, size + 1))
    return list(dict.fromkeys(on_top(some, top) for some in chosen for top in some))


def on_top(cards: Cards, top: Card) -> Cards:
    return (*without(cards, top), top)
