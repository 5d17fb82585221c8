"""The position in a round, and how facts move it on."""

from collections.abc import Iterable
from typing import Final, Self

from msgspec import Struct

from engine import first_card, teams
from engine.cards import COLOR, DECK, Card, Cards, Color
from engine.facts import Deal, Ended, Fact, Shown, Suspect
from engine.rules import Rules
from engine.seats import SEATS, drop, next_seat
from engine.shuffle import shuffled

# Players can stall for ever, so a round forgets its start after about 2,000 moves.
HISTORY_LIMIT: Final = 6000


class Round(Struct, omit_defaults=True, gc=False):
    """Every field holds an immutable value, so a shallow copy is a safe one to change."""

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
    history: tuple[Fact, ...] = ()
    history_cut: bool = False

    @classmethod
    def dealt(cls, deal: Deal) -> Self:
        seats, color = tuple(seat for seat in SEATS if deal.hands[seat]), COLOR[deal.discards[-1]]
        round = cls(deal, seats, deal.hands, deal.pile, deal.discards, color, deal.lead)
        for fact in deal.opening:
            fact.apply(round)
        round.remember(deal.opening)
        return round

    @property
    def rules(self) -> Rules:
        return self.deal.rules

    @property
    def top(self) -> Card:
        return self.discards[-1]

    def after(self, seat: int) -> int:
        return next_seat(self.seats, seat, self.direction)

    def copy(self) -> Self:
        return self.__copy__()  # type: ignore[attr-defined,no-any-return]

    def clear_call(self, seat: int) -> None:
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

    def remember(self, facts: Iterable[Fact]) -> None:
        self.history += tuple(facts)
        if len(self.history) > HISTORY_LIMIT:
            self.history = self.history[HISTORY_LIMIT // 2 :]
            self.history_cut = True


def deal_cards(rules: Rules, seats: tuple[int, ...], lead: int, seed: str) -> Deal:
    """Each seat in rising order takes its whole hand; cards are turned up to one that opens."""
    teams.check_enough(rules, len(seats))
    pile = shuffled(DECK, seed, 0)
    hands: list[Cards] = [() for _ in SEATS]
    for seat in sorted(seats):
        hands[seat], pile = pile[: rules.starting_hand], pile[rules.starting_hand :]
    turned = 1 + next(place for place, card in enumerate(pile) if first_card.opens(rules, card))
    opening = first_card.effects(pile[turned - 1], seats, lead)
    return Deal(rules, seed, tuple(hands), pile[turned:], pile[:turned], lead, opening)


def evolve(round: Round, facts: tuple[Fact, ...]) -> Round:
    """The position after one action's facts."""
    round = round.copy()
    for fact in facts:
        fact.apply(round)
    round.remember(facts)
    return round
