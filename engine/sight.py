"""What one seat can see. It is all that a bot is given."""

from typing import Final, TypeAlias, get_args

from msgspec import Struct

from engine import facts as f
from engine import options, teams
from engine.cards import Card, Cards, Color
from engine.round import Round
from engine.rules import Rules
from engine.seats import drop, next_seat

# The facts that everyone at the table witnesses in full. A new fact is secret until listed here.
Public: TypeAlias = (
    f.Play
    | f.Keep
    | f.TimeOut
    | f.TimeUp
    | f.Catch
    | f.Took
    | f.Skipped
    | f.Reversed
    | f.Called
    | f.Ended
    | f.Penalty
    | f.Challenged
    | f.Swapped
    | f.Rotated
    | f.JumpedIn
)
PUBLIC: Final = frozenset(get_args(Public))

RECALL: Final = 200  # facts, or about 80 moves; it bounds the time that a decision takes


class Sight(Struct, frozen=True):
    """This is a round as one seat sees it, with no other hand and no order of the pile."""

    rules: Rules
    seat: int
    turn: int
    hand: Cards
    playable: Cards
    swaps: Cards
    companions: dict[Card, Cards]  # what each playable card can take along
    can: tuple[options.Can, ...]
    drawn: Card | None
    seats: tuple[int, ...]
    counts: tuple[int, ...]  # cards held, by seat
    discards: Cards
    color: Color | None
    direction: int
    pile: int
    penalty: int
    suspect: int | None  # who may be challenged,
    suspect_color: Color | None  # and the colour that they must not have held
    reshuffles: int
    history: tuple[Public, ...]  # the latest of it
    opening: Card | None  # the first top card, if `history` goes back that far
    gave: Cards  # the hand that this seat gave away when hands last moved,
    gave_to: int | None  # and who got it
    scores: tuple[int, ...]  # in the match, by seat

    @property
    def next_seat(self) -> int:
        return next_seat(self.seats, self.seat, self.direction)

    @property
    def others(self) -> tuple[int, ...]:
        return drop(self.seats, self.seat)

    @property
    def opponents(self) -> tuple[int, ...]:
        return teams.opponents(self.rules, self.seats, self.seat)

    @property
    def partner(self) -> int | None:
        return teams.partner(self.rules, self.seat)


def sight(round: Round, seat: int, scores: tuple[int, ...] = (0, 0, 0, 0)) -> Sight:
    playable = options.playable(round, seat)
    gave_to = round.handed_to[seat] if round.handed_to else None
    return Sight(
        rules=round.rules,
        seat=seat,
        turn=round.turn,
        hand=round.hands[seat],
        playable=playable,
        swaps=options.swapping(round, seat, playable),
        companions=options.companions(round, seat, playable),
        can=options.can(round, seat),
        drawn=round.drawn if seat == round.turn else None,
        seats=round.seats,
        counts=tuple(map(len, round.hands)),
        discards=round.discards,
        color=round.color,
        direction=round.direction,
        pile=len(round.pile),
        penalty=round.penalty,
        suspect=round.suspect.seat if round.suspect else None,
        suspect_color=round.suspect.color if round.suspect else None,
        reshuffles=round.reshuffles,
        history=tuple([fact for fact in round.history[-RECALL:] if type(fact) in PUBLIC]),  # type: ignore[misc]
        opening=round.deal.discards[-1] if len(round.history) <= RECALL else None,
        gave=() if gave_to is None else round.handed[seat],
        gave_to=gave_to,
        scores=scores,
    )
