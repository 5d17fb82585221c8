"""`draw_until_playable` and `play_drawn`: how far a draw goes, and what may follow it."""

from engine import options
from engine.draft import Draft


def draw(draft: Draft, seat: int) -> bool:
    """Draw for a turn, and say whether the last card drawn may now be played."""
    round = draft.round
    # A card of the colour in force ends the draw, so what fits cannot change along the way.
    fit = options.fitting(round, seat)
    count = 1
    if round.rules.draw_until_playable:
        if fit.isdisjoint(round.pile):
            draft.refill()
        count = next((n for n, card in enumerate(round.pile, 1) if card in fit), len(round.pile))
    took = draft.take(seat, count, "draw")
    return round.rules.play_drawn and took > 0 and round.hands[seat][-1] in fit
