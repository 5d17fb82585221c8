"""Cards as numbers, and sets of cards as bits, so that counting them is quick.

This module, `reading` and `features` keep to plain numbers, tuples and indexing: the trainer
compiles these very functions, so the bot plays with exactly what it learned with. Its
compiler also refuses `if`, `and` and `or` among the arguments of a long call.
"""

from typing import Final

from engine.cards import COLORS, DECK

NAMES: Final = tuple(dict.fromkeys(DECK))
KIND: Final = {card: kind for kind, card in enumerate(NAMES)}
HUE: Final = {color: hue for hue, color in enumerate(COLORS)}

FACES: Final = 13
SKIP, REVERSE, DRAW_TWO = 10, 11, 12  # faces
WILD, WILD_FOUR = 52, 53  # kinds, and their own faces

# A set of cards is two words, for first and second copies. A wild has four, so it has two bits.
ALL: Final = (1 << 56) - 1
WILDS: Final = 0b1111 << WILD


def face_of(kind: int) -> int:
    return kind if kind >= WILD else kind % FACES


def points_of(kind: int) -> int:
    return 50 if kind >= WILD else 20 if kind % FACES > 9 else kind % FACES


def bits(kind: int) -> int:
    return (0b101 if kind >= WILD else 1) << kind


def of_hue(hue: int) -> int:
    return ((1 << FACES) - 1) << (hue * FACES)


def of_face(face: int) -> int:
    return 0 if face >= WILD else (1 | 1 << FACES | 1 << 2 * FACES | 1 << 3 * FACES) << face


def fitting(hue: int, face: int) -> int:
    return of_hue(hue) | of_face(face) | WILDS


def take_one(cards: tuple[int, int], kind: int) -> tuple[int, int]:
    """The set without one card of this kind."""
    first, second = cards
    spare = second & bits(kind)
    if spare:
        return first, second ^ (spare & -spare)
    last = first & bits(kind)
    return first ^ (last & -last), second


def count(cards: tuple[int, int], among: int) -> int:
    return (cards[0] & among).bit_count() + (cards[1] & among).bit_count()


WHOLE_DECK: Final = (ALL, ALL & ~of_face(0))
