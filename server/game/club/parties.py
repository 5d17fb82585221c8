"""Splitting people among tables when some of them share a device, and so must sit together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, count, permutations
from random import Random
from typing import Final

from engine.seats import SEATS

_TRIES: Final = 40


def of(devices: Mapping[str, str]) -> list[list[str]]:
    """The parties among these people, given each one's device. A large one is split evenly."""
    together: dict[tuple[str, str], list[str]] = {}
    for who, device in devices.items():
        together.setdefault((device, "" if device else who), []).append(who)
    parties = []
    for everyone in together.values():
        parts = -(-len(everyone) // len(SEATS))
        parties += [everyone[part::parts] for part in range(parts)]
    return parties


def seat(
    parties: Sequence[Sequence[str]],
    lately: Sequence[Sequence[str]],
    met: Mapping[str, Mapping[str, int]],
    rng: Random,
) -> list[list[str]]:
    """The best of a few seatings: the fewest tables, as even as can be, with the fewest repeats."""
    again = Counter(pair for table in lately for pair in permutations(table, 2))

    def cost(tables: list[list[str]]) -> tuple[int, ...]:
        pairs = [pair for table in tables for pair in combinations(table, 2)]
        ever = sum(met.get(one, {}).get(other, 0) for one, other in pairs)
        return len(pairs), sum(again[pair] for pair in pairs), ever

    def attempt(number: int) -> list[list[str]] | None:
        tables: list[list[str]] = [[] for _ in range(number)]
        for party in sorted(rng.sample(parties, len(parties)), key=len, reverse=True):
            emptiest = min(
                rng.sample(tables, number),
                key=lambda table: (len(table), sum(again[a, b] for a in table for b in party)),
            )
            if len(emptiest) + len(party) > len(SEATS):
                return None
            emptiest += party
        return tables

    fewest = -(-sum(map(len, parties)) // len(SEATS))
    number = next(number for number in count(fewest) if attempt(number))
    seatings = filter(None, (attempt(number) for _ in range(_TRIES)))
    return sorted(min(seatings, key=cost), key=len, reverse=True)
