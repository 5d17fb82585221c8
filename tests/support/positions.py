"""Positions drawn as text, so that a test can read like the rule."""

from collections import Counter

import pytest

from engine import facts as f
from engine import options
from engine.cards import DECK, in_order
from engine.decide import decide
from engine.refusal import Refusal
from engine.round import Round
from engine.rules import Rules

SEED = "5eed" * 16


def cards(text):
    return tuple(text.split())


def rigged(hands, top="r3", pile="", lead=0, rest="pile", **rules):
    """A deal. The cards not named go under the `pile`, under the `discards`, or to a seat."""
    held = [cards(hand) for hand in [*hands, "", "", ""][:4]]
    named = Counter(card for hand in [*held, cards(top), cards(pile)] for card in hand)
    assert not named - Counter(DECK), "the deck has fewer of these"
    others = tuple((Counter(DECK) - named).elements())
    if isinstance(rest, int):
        held[rest] += others
    return f.Deal(
        Rules(**rules),
        SEED,
        tuple(held),
        cards(pile) + (others if rest == "pile" else ()),
        (others if rest == "discards" else ()) + cards(top),
        lead,
    )


def refused(code):
    return pytest.raises(Refusal, check=lambda refusal: refusal.code == code)


def all_cards(round):
    return Counter(card for place in (*round.hands, round.pile, round.discards) for card in place)


class Game:
    """A round that can be played on. Its fields read as the round's own."""

    def __init__(self, hands, **setting):
        self.round = Round.dealt(rigged(hands, **setting))

    def __getattr__(self, name):
        return getattr(self.round, name)

    def do(self, action):
        self.round, self.facts = decide(self.round, action)
        assert all_cards(self.round) == Counter(DECK)
        return self

    def play(self, card, color=None, *, seat=None, target=None, call=False):
        """`card` may name several, in the order in which they land."""
        seat, (first, *also) = self.turn if seat is None else seat, cards(card)
        return self.do(f.Play(seat, first, color, target, call, tuple(also)))

    def draw(self):
        return self.do(f.Draw(self.turn))

    def keep(self):
        return self.do(f.Keep(self.turn))

    def time_out(self):
        return self.do(f.TimeOut(self.turn))

    def hand(self, seat):
        return " ".join(in_order(self.hands[seat]))

    def playable(self, seat=None):
        return " ".join(in_order(options.playable(self.round, self.turn if seat is None else seat)))

    def can(self, seat):
        return options.can(self.round, seat)

    @property
    def counts(self):
        return [len(self.hands[seat]) for seat in self.seats]
