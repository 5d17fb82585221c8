"""What can happen in a round: the actions that seats take, and their effects.

Facts are stored, so their names and fields are a format that must stay readable. `apply` only
carries out an outcome. It checks no rule, so a later rule change cannot alter an old log.
"""

from __future__ import annotations

from typing import Final, Literal, TypeAlias, get_args

from msgspec import Struct

from engine.cards import COLOR, Card, Cards, Color, without, without_all
from engine.rules import Rules
from engine.seats import SEATS, drop, next_seat, put

Why: TypeAlias = Literal["draw", "penalty", "missed_call", "caught"]


class Position(Struct, omit_defaults=True, gc=False):
    """What facts change. Every value is immutable, so a shallow copy is a safe one to change."""

    deal: Deal
    seats: tuple[int, ...]
    hands: tuple[Cards, ...]
    pile: Cards
    discards: Cards
    color: Color | None  # none, while a round stands on the Wild that opened it
    turn: int
    direction: int = 1
    step: int = 0
    drawn: Card | None = None
    called: tuple[int, ...] = ()
    owing: tuple[int, ...] = ()  # on one card, with time left to call
    exposed: tuple[int, ...] = ()  # on one card, and open to a catch
    penalty: int = 0  # still open to an answer or a challenge
    suspect: Suspect | None = None
    shown: Shown | None = None
    handed_to: tuple[int | None, ...] = ()  # where each seat's hand went when hands last moved,
    handed: tuple[Cards, ...] = ()  # and what was in it
    reshuffles: int = 0
    end: Ended | None = None

    def clear_call(self, seat: int) -> None:
        if self.called or self.owing or self.exposed:
            self.called = drop(self.called, seat)
            self.owing = drop(self.owing, seat)
            self.exposed = drop(self.exposed, seat)

    def pass_hands(self, to: dict[int, int]) -> None:
        hands = list(self.hands)
        for giver, taker in to.items():
            hands[taker] = self.hands[giver]
            self.clear_call(giver)
        self.handed, self.handed_to = self.hands, tuple(map(to.get, SEATS))
        self.hands = tuple(hands)


class _Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    def apply(self, round: Position) -> None:
        """Most actions change nothing themselves: the effects that follow them do."""


class Deal(Struct, frozen=True, omit_defaults=True):
    """How a round began. The pile is drawn from its front; the last discard is on top."""

    rules: Rules
    seed: str
    hands: tuple[Cards, ...]
    pile: Cards
    discards: Cards
    lead: int
    opening: tuple[Opening, ...] = ()  # what the first card does


class Play(_Fact, tag="play", frozen=True):
    """`card` lands first, and then the cards of `also` in their order."""

    seat: int
    card: Card
    color: Color | None = None
    target: int | None = None
    call: bool = False
    also: Cards = ()

    @property
    def cards(self) -> Cards:
        return (self.card, *self.also)

    @property
    def top(self) -> Card:
        return self.also[-1] if self.also else self.card

    def apply(self, round: Position) -> None:
        hand = without(round.hands[self.seat], self.card)
        round.discards += (self.card,)
        if self.also:
            hand = without_all(hand, self.also)
            round.discards += self.also
        round.hands = put(round.hands, self.seat, hand)
        round.color = COLOR[round.discards[-1]] or self.color or round.color


class Draw(_Fact, tag="draw", frozen=True):
    seat: int


class Keep(_Fact, tag="keep", frozen=True):
    seat: int


class Challenge(_Fact, tag="challenge", frozen=True):
    seat: int


class TimeOut(_Fact, tag="time_out", frozen=True):
    seat: int


class Call(_Fact, tag="call", frozen=True):
    seat: int


class Catch(_Fact, tag="catch", frozen=True):
    seat: int
    target: int | None = None


class MissCall(_Fact, tag="miss_call", frozen=True):
    """The time to call has run out."""

    seat: int


class ForgetCall(_Fact, tag="forget_call", frozen=True):
    """A bot is not going to call, and can be caught at once."""

    seat: int


class TimeUp(_Fact, tag="time_up", frozen=True):
    """The match's time ran out during this seat's turn."""

    seat: int


class Leave(_Fact, tag="leave", frozen=True):
    seat: int

    def apply(self, round: Position) -> None:
        round.pile += round.hands[self.seat]
        round.hands = put(round.hands, self.seat, ())
        round.seats = drop(round.seats, self.seat)
        round.clear_call(self.seat)


class Took(_Fact, tag="took", frozen=True):
    seat: int
    count: int
    why: Why

    def apply(self, round: Position) -> None:
        if self.count:
            hand = round.hands[self.seat] + round.pile[: self.count]
            round.hands = put(round.hands, self.seat, hand)
            round.pile = round.pile[self.count :]
            round.clear_call(self.seat)


class Reshuffled(_Fact, tag="reshuffled", frozen=True):
    """All discards but the top one went under what was left of the pile, in this order."""

    cards: Cards

    def apply(self, round: Position) -> None:
        round.pile += self.cards
        round.discards = round.discards[-1:]
        round.reshuffles += 1


class Skipped(_Fact, tag="skipped", frozen=True):
    seat: int


class Reversed(_Fact, tag="reversed", frozen=True):
    direction: int

    def apply(self, round: Position) -> None:
        round.direction = self.direction


class Turn(_Fact, tag="turn", frozen=True):
    """The next decision opens. `drew` means that it is about the card just drawn."""

    seat: int
    drew: bool = False

    def apply(self, round: Position) -> None:
        round.turn = self.seat
        round.drawn = round.hands[self.seat][-1] if self.drew else None
        round.shown = None
        round.step += 1


class Called(_Fact, tag="called", frozen=True):
    seat: int

    def apply(self, round: Position) -> None:
        round.clear_call(self.seat)
        round.called += (self.seat,)


class Owes(_Fact, tag="owes", frozen=True):
    seat: int

    def apply(self, round: Position) -> None:
        round.owing += (self.seat,)


class Exposed(_Fact, tag="exposed", frozen=True):
    seat: int

    def apply(self, round: Position) -> None:
        round.clear_call(self.seat)
        round.exposed += (self.seat,)


class GotAway(_Fact, tag="got_away", frozen=True):
    seat: int

    def apply(self, round: Position) -> None:
        round.clear_call(self.seat)


class Penalty(_Fact, tag="penalty", frozen=True):
    """`seat` must answer, challenge or take `count` cards."""

    seat: int
    count: int

    def apply(self, round: Position) -> None:
        round.penalty, round.suspect = self.count, None


class PenaltyOver(_Fact, tag="penalty_over", frozen=True):
    def apply(self, round: Position) -> None:
        round.penalty, round.suspect = 0, None


class Suspect(_Fact, tag="suspect", frozen=True):
    """Who played the Wild Draw Four, what else they held, and the colour then in force."""

    seat: int
    hand: Cards
    color: Color

    def apply(self, round: Position) -> None:
        round.suspect = self


class Challenged(_Fact, tag="challenged", frozen=True):
    seat: int
    target: int
    guilty: bool


class Shown(_Fact, tag="shown", frozen=True):
    """`seat` alone sees the hand of `target`, until the next move."""

    seat: int
    target: int
    hand: Cards

    def apply(self, round: Position) -> None:
        round.shown = self


class Swapped(_Fact, tag="swapped", frozen=True):
    seat: int
    target: int

    def apply(self, round: Position) -> None:
        round.pass_hands({self.seat: self.target, self.target: self.seat})


class Rotated(_Fact, tag="rotated", frozen=True):
    direction: int

    def apply(self, round: Position) -> None:
        round.pass_hands({s: next_seat(round.seats, s, self.direction) for s in round.seats})


class JumpedIn(_Fact, tag="jumped_in", frozen=True):
    seat: int


class Ended(_Fact, tag="ended", frozen=True):
    """With no winner, the round ended for lack of players, or in a tie when time was up."""

    winner: int | None = None
    points: int = 0
    winners: tuple[int, ...] = ()  # both partners, in a team game

    def apply(self, round: Position) -> None:
        round.end = self
        round.drawn = round.shown = None
        PenaltyOver().apply(round)
        round.owing = round.exposed = ()
        round.step += 1


Opening: TypeAlias = Took | Skipped | Reversed | Turn
Move: TypeAlias = Play | Draw | Keep | Challenge | TimeOut
Action: TypeAlias = Move | Call | Catch | MissCall | ForgetCall | TimeUp | Leave
Effect: TypeAlias = (
    Took | Reshuffled | Skipped | Reversed | Turn | Called | Owes | Exposed | GotAway | Ended
)
HouseEffect: TypeAlias = (
    Penalty | PenaltyOver | Suspect | Challenged | Shown | Swapped | Rotated | JumpedIn
)
Fact: TypeAlias = Action | Effect | HouseEffect

MOVES: Final = frozenset(get_args(Move))
ACTIONS: Final = frozenset(get_args(Action))
