"""Splitting people among tables. It depends only on who is here and who has met whom."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from random import Random
from typing import Final

_MOST_PASSES: Final = 20


def sizes(people: int) -> list[int]:
    """The fewest tables, as even as can be."""
    tables = -(-people // 4)
    return [people // tables + (table < people % tables) for table in range(tables)]


def seat(
    people: Sequence[str], met: Mapping[str, Mapping[str, int]], rng: Random
) -> list[list[str]]:
    """From a random start, pairs change places for as long as that brings strangers together."""
    order = rng.sample(people, len(people))
    times = [[met.get(one, {}).get(other, 0) for other in order] for one in order]
    counts = sizes(len(order))
    place = [table for table, size in enumerate(counts) for _ in range(size)]
    # How often each person has met those who are now at each table.
    known = [[0] * len(counts) for _ in order]
    for row, totals in zip(times, known, strict=True):
        for other, table in enumerate(place):
            totals[table] += row[other]
    for _ in range(_MOST_PASSES):
        before = list(place)
        for a, b in combinations(range(len(order)), 2):
            here, there = place[a], place[b]
            if (
                known[a][there] + known[b][here] - 2 * times[a][b]
                < known[a][here] + known[b][there]
                and here != there
            ):
                place[a], place[b] = there, here
                for row, totals in zip(times, known, strict=True):
                    totals[here] += row[b] - row[a]
                    totals[there] += row[a] - row[b]
        if place == before:
            break
    return [
        [who for who, at in zip(order, place, strict=True) if at == table]
        for table in range(len(counts))
    ]


def partners(table: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Of people in the order of their seats. Whoever gets a bot is paired with themselves."""
    return tuple((table[seat], table[seat::2][-1]) for seat in range(min(2, len(table))))


def in_teams(table: Sequence[str], partnered: Mapping[str, Mapping[str, int]]) -> list[str]:
    """The order of seats that puts together those who have been partners least."""

    def times(order: Sequence[str]) -> int:
        return sum(partnered.get(one, {}).get(other, 0) for one, other in partners(order))

    return list(min(permutations(table), key=times))
