"""`teams`: two against two, with partners opposite. Without it, each seat is a side of its own."""

from engine.refusal import Refusal
from engine.rules import Rules
from engine.seats import SEATS


def sides(rules: Rules) -> tuple[int | None, ...]:
    """Each seat's team."""
    return (0, 1, 0, 1) if rules.teams else (None, None, None, None)


def partner(rules: Rules, seat: int) -> int | None:
    return (seat + 2) % len(SEATS) if rules.teams else None


def side(rules: Rules, seat: int) -> tuple[int, ...]:
    return (seat % 2, seat % 2 + 2) if rules.teams else (seat,)


def opponents(rules: Rules, seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    side = (seat, partner(rules, seat))
    return tuple([other for other in seats if other not in side])


def check_enough(rules: Rules, players: int) -> None:
    if rules.teams and players < len(SEATS):
        raise Refusal("too_few", "Teams need four players, people or bots.")
