"""What a bot's `choose` can answer. A colour or target that is not needed is ignored."""

from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Cards, Color


class Play(Struct, frozen=True):
    """A wild needs a `color`, and a 7 that swaps needs a `target` seat. The last card is called.

    Under `same_number`, `also` holds any of `view.companions[card]`. They land after `card`, so
    the last of them is the top card: `Play("r5", also=("g5", "b5"))` leaves blue in force.
    """

    card: Card
    color: Color | None = None
    target: int | None = None
    also: Cards = ()


class Draw(Struct, frozen=True):
    """Draw a card, or take a penalty."""


class Keep(Struct, frozen=True):
    """Keep the card just drawn."""


class Challenge(Struct, frozen=True):
    """Challenge a Wild Draw Four."""


Move: TypeAlias = Play | Draw | Keep | Challenge
