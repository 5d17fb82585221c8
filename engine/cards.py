"""The deck. A card is its short name, such as "r7", "gS" or "W4"."""

from functools import reduce
from typing import Final, Literal, TypeAlias

Card: TypeAlias = str
Cards: TypeAlias = tuple[Card, ...]
Color: TypeAlias = Literal["r", "y", "g", "b"]

COLORS: Final[tuple[Color, ...]] = ("r", "y", "g", "b")
NUMBERS: Final = "0123456789"
SKIP: Final = "S"
REVERSE: Final = "R"
DRAW_TWO: Final = "D"
WILD: Final = "W"
WILD_FOUR: Final = "W4"

# The order matters: it is the order that every deal shuffles.
DECK: Final[Cards] = (
    *(
        card
        for color in COLORS
        for face in NUMBERS + SKIP + REVERSE + DRAW_TWO
        for card in [color + face] * (1 if face == "0" else 2)
    ),
    *[WILD] * 4,
    *[WILD_FOUR] * 4,
)

COLOR: Final[dict[Card, Color | None]] = {
    card: next((color for color in COLORS if card[0] == color), None) for card in DECK
}
FACE: Final = {card: card[1] if COLOR[card] else card for card in DECK}
POINTS: Final = {
    card: int(face) if face in NUMBERS else 20 if COLOR[card] else 50 for card, face in FACE.items()
}
PENALTY: Final = {DRAW_TWO: 2, WILD_FOUR: 4}

# The cards that go on a top card, by colour in force and by that card's face.
MATCHING: Final[dict[tuple[Color | None, str], frozenset[Card]]] = {
    (color, face): frozenset(c for c in DECK if COLOR[c] in (color, None) or FACE[c] == face)
    for color in COLORS
    for face in set(FACE.values())
}
MATCHING[None, WILD] = frozenset(DECK)

_place: Final = {card: place for place, card in enumerate(DECK)}.__getitem__


def is_number(card: Card) -> bool:
    return FACE[card] in NUMBERS


def in_order(cards: Cards) -> Cards:
    """Sorted as a player would hold them: by colour, then by face, with wilds last."""
    held = [*cards]
    held.sort(key=_place)
    return tuple(held)


def without(cards: Cards, card: Card) -> Cards:
    rest = [*cards]
    rest.remove(card)
    return tuple(rest)


def without_all(cards: Cards, gone: Cards) -> Cards:
    return reduce(without, gone, cards)


def points(cards: Cards) -> int:
    return sum(POINTS[card] for card in cards)
