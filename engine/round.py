"""A round: its deal, and how facts move it on."""

from typing import Final, Self

from engine import first_card, teams
from engine.cards import COLOR, DECK, Card, Cards
from engine.facts import Deal, Fact, Position
from engine.rules import Rules
from engine.seats import SEATS, next_seat
from engine.shuffle import shuffled

# Players can stall for ever, so a round forgets its start after about 2,000 moves.
HISTORY_LIMIT: Final = 6000


class Round(Position, omit_defaults=True, gc=False):
    """A position, with the facts that led to it."""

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

    def remember(self, facts: tuple[Fact, ...]) -> None:
        self.history += facts
        if len(self.history) > HISTORY_LIMIT:
            self.history = self.history[HISTORY_LIMIT // 2 :]
            self.history_cut = True


def deal_cards(rules: Rules, seats: tuple[int, ...], lead: int, seed: str) -> Deal:
    """Shuffle the deck by its seed, and deal a round.

    Each seat in rising order takes its whole hand. Then cards are turned up until one may open.
    """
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
