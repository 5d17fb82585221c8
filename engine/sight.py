"""What one seat can see. It is all that a bot is given."""

from typing import Final, TypeAlias, get_args

from msgspec import Struct

from engine import facts as f
from engine import options
from engine.cards import Card, Cards, Color
from engine.round import Round
from engine.rules import Rules
from engine.seats import next_seat

# The facts that everyone at the table witnesses in full. A new fact is secret until listed here.
Public: TypeAlias = (
    f.Play | f.Keep | f.TimeOut | f.Catch | f.Took | f.Skipped | f.Reversed | f.Called | f.Ended
)
PUBLIC: Final = frozenset(get_args(Public))


class Sight(Struct, frozen=True):
    rules: Rules
    seat: int
    hand: Cards
    playable: Cards
    can: tuple[options.Can, ...]
    drawn: Card | None
    seats: tuple[int, ...]
    counts: tuple[int, ...]  # cards held, by seat
    discards: Cards
    color: Color
    direction: int
    pile: int

    @property
    def next_seat(self) -> int:
        return next_seat(self.seats, self.seat, self.direction)


def sight(round: Round, seat: int) -> Sight:
    return Sight(
        rules=round.rules,
        seat=seat,
        hand=round.hands[seat],
        playable=options.playable(round, seat),
        can=options.can(round, seat),
        drawn=round.drawn if seat == round.turn else None,
        seats=round.seats,
        counts=tuple(map(len, round.hands)),
        discards=round.discards,
        color=round.color,
        direction=round.direction,
        pile=len(round.pile),
    )
