"""What a bot's `choose` can answer. A colour or target that is not needed is ignored."""

from typing import TypeAlias

from msgspec import Struct

from engine.cards import Card, Color


class Play(Struct, frozen=True):
    """A wild needs a `color`, and a 7 that swaps needs a `target` seat. The last card is called."""

    card: Card
    color: Color | None = None
    target: int | None = None


class Draw(Struct, frozen=True):
    """Draw a card, or take a penalty."""


class Keep(Struct, frozen=True):
    """Keep the card just drawn."""


class Challenge(Struct, frozen=True):
    """Challenge a Wild Draw Four."""


Move: TypeAlias = Play | Draw | Keep | Challenge
