"""A shuffle that can be repeated in any language, from the round's seed alone."""

import struct
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import count

from engine.cards import Cards

_WORD = 1 << 32


def shuffled(cards: Cards, seed: str, number: int) -> Cards:
    """Fisher–Yates. `number` is 0 for the deal, and counts the round's reshuffles from 1."""
    order = list(cards)
    words = _words(seed, number)
    for last in range(len(order) - 1, 0, -1):
        choices = last + 1
        word = next(words)
        while word >= _WORD - _WORD % choices:  # the uneven remainder would favour low places
            word = next(words)
        other = word % choices
        order[last], order[other] = order[other], order[last]
    return tuple(order)


def _words(seed: str, number: int) -> Iterator[int]:
    for block in count():
        yield from struct.unpack(">8I", sha256(f"{seed}:{number}:{block}".encode()).digest())


@lru_cache(maxsize=4096)  # every view has it
def commitment(seed: str) -> str:
    """Give the hash of a seed, which is shown at the deal.

    It gives nothing away, and no other seed will match it later.
    """
    return sha256(seed.encode()).hexdigest()
