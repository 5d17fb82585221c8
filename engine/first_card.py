"""`first_card`: which card a round may open on, and what it does to the lead."""

from engine import facts as f
from engine.cards import DRAW_TWO, FACE, PENALTY, REVERSE, SKIP, WILD_FOUR, Card, is_number
from engine.rules import Rules
from engine.seats import next_seat


def opens(rules: Rules, card: Card) -> bool:
    return card != WILD_FOUR if rules.first_card == "any" else is_number(card)


def effects(card: Card, seats: tuple[int, ...], lead: int) -> tuple[f.Opening, ...]:
    """Give what the first card does. A Wild does nothing, and leaves no colour in force."""
    face, passed = FACE[card], f.Turn(next_seat(seats, lead))
    if face == SKIP:
        return f.Skipped(lead), passed
    if face == DRAW_TWO:
        return f.Took(lead, PENALTY[face], "penalty"), passed
    if face == REVERSE:
        return f.Reversed(-1), f.Turn(next_seat(seats, lead, -1))
    return ()
