"""`draw_until_playable` and `play_drawn`: how far a draw goes, and what may follow it."""

from engine import options
from engine.cards import Card
from engine.draft import Draft


def draw(draft: Draft, seat: int) -> bool:
    """Draw for a turn, and say whether the last card drawn may now be played."""
    round = draft.round
    # A card of the colour in force ends the draw, so what fits cannot change along the way.
    fit, rules = options.fitting(round, seat), round.deal.rules
    took = draft.take(seat, _until_one_fits(draft, fit) if rules.draw_until_playable else 1, "draw")
    return rules.play_drawn and took > 0 and round.hands[seat][-1] in fit


def _until_one_fits(draft: Draft, fit: frozenset[Card]) -> int:
    """Count the cards up to the first that fits. If the pile has none, it is refilled first."""
    round = draft.round
    if fit.isdisjoint(round.pile):
        draft.refill()
    return next((n for n, card in enumerate(round.pile, 1) if card in fit), len(round.pile))
