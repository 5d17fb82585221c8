"""Splitting people among tables. It depends only on who is here and who has met whom."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from random import Random
from typing import Final

_SEATS: Final = 4
_MOST_TRIES: Final = 400  # at ending a repeat; with the passes, it bounds the search
_MOST_PASSES: Final = 20
_PRIMES: Final = (5, 7, 11, 13)
_FIELD_POLYNOMIALS: Final = {4: 0b111, 8: 0b1011, 16: 0b10011}


def sizes(people: int) -> list[int]:
    """The number of people at each table: the fewest tables, as even as can be."""
    tables = -(-people // _SEATS)
    return [people // tables + (table < people % tables) for table in range(tables)]


def seat(
    people: Sequence[str],
    lately: Sequence[Sequence[str]],
    met: Mapping[str, Mapping[str, int]],
    rng: Random,
) -> list[list[str]]:
    """The next seating, larger tables first. `lately` holds the earlier ones' tables, in order.

    In order of importance:

    1. The smaller tables go to those who have had them least. Among people who were at every
       seating in `lately`, the number of times at a smaller table differs by at most one.
    2. Few pairs of `lately` meet again. While the same people stay, none does for as many seatings
       as there are tables, if there are 4, 5, 7, 8, 11, 13 or 16 with at most one empty seat.
       Otherwise a bounded search decides, which sees only this seating and may miss the best. In
       the tests it finds 5 seatings for 15 and 16 people, 4 for 9, and 3 for 18 to 64. A second
       seating must have repeats with 2 to 8 or 10 to 12 people, and, because of 1, with 13, 14
       or 17.
    3. The search settles ties by `met`, the count of all time.
    """
    order = rng.sample(people, len(people))
    again = Counter(pair for table in lately for pair in permutations(table, 2))
    room = _room_had(order, lately)
    rotated = _rotated(order, lately)
    if (
        rotated
        and _shares_out(rotated, room)
        and not any(again[pair] for table in rotated for pair in combinations(table, 2))
    ):
        return rotated
    order.sort(key=room.__getitem__, reverse=True)
    ever = [[met.get(one, {}).get(other, 0) for other in order] for one in order]
    repeat = 1 + sum(map(sum, ever))  # so one repeat outweighs all of `met`
    costs = [
        [repeat * again.get((one, other), 0) + n for other, n in zip(order, row, strict=True)]
        for one, row in zip(order, ever, strict=True)
    ]
    search = _Search(costs, [room[who] for who in order])
    search.end_repeats(repeat, rng)
    search.polish()
    return [
        [who for who, at in zip(order, search.place, strict=True) if at == table]
        for table in range(len(sizes(len(order))))
    ]


def _room_had(people: Sequence[str], lately: Sequence[Sequence[str]]) -> dict[str, float]:
    """The empty seats at each person's tables. It is a mean, so a latecomer owes nothing."""
    empty: dict[str, list[int]] = {who: [] for who in people}
    for table in lately:
        for who in empty.keys() & table:
            empty[who].append(_SEATS - len(table))
    return {who: sum(seats) / max(1, len(seats)) for who, seats in empty.items()}


def _shares_out(tables: Sequence[Sequence[str]], room: Mapping[str, float]) -> bool:
    larger = [room[who] for table in tables if len(table) == len(tables[0]) for who in table]
    smaller = [room[who] for table in tables if len(table) < len(tables[0]) for who in table]
    return max(smaller, default=0) <= min(larger)


def _rotated(people: Sequence[str], lately: Sequence[Sequence[str]]) -> list[list[str]] | None:
    """Give the next seating by a formula, or None if none fits these people.

    In seating k, whoever began in seat s moves on by k times s tables, in a finite field. So two
    people share a table for at most one k. A search of one seating at a time runs into dead ends
    long before that.
    """
    counts = sizes(len(people))
    count = len(counts)
    first, seating = lately[:count], len(lately) // count
    if (
        count not in (*_PRIMES, *_FIELD_POLYNOMIALS)
        or len(people) < count * _SEATS - 1
        or sorted(who for table in first for who in table) != sorted(people)
    ):
        return None
    tables: list[list[str]] = [[] for _ in counts]
    for start, table in enumerate(first):
        for place, who in enumerate(table):
            tables[_moved(start, place, seating % count, count)].append(who)
    tables.sort(key=len, reverse=True)
    return tables if list(map(len, tables)) == counts else None


def _moved(start: int, place: int, seating: int, count: int) -> int:
    if count in _PRIMES:
        return (start + place * seating) % count
    twice = min(seating << 1, seating << 1 ^ _FIELD_POLYNOMIALS[count])
    return start ^ (0, seating, twice, twice ^ seating)[place]


class _Search:
    """This improves a seating by having two people change places, again and again.

    People are numbers here, and those who have had most room come first.
    """

    def __init__(self, costs: list[list[int]], room: list[float]) -> None:
        counts, everyone = sizes(len(room)), range(len(room))
        self.place = [table for table, size in enumerate(counts) for _ in range(size)]
        self._costs, self._room, self._sizes = costs, room, counts
        # By table and person: what it costs to sit with those who are there now.
        self._with = [[0] * len(room) for _ in counts]
        for who, table in enumerate(self.place):
            self._with[table] = [self._with[table][one] + costs[who][one] for one in everyone]

    def end_repeats(self, repeat: int, rng: Random) -> None:
        """A tabu search: someone with a repeat makes their best change, even for the worse."""
        place, everyone = self.place, range(len(self.place))
        best, lowest, cost, rests_until = list(place), 0, 0, [0] * len(place)
        for now in range(_MOST_TRIES):
            repeating = [who for who in everyone if self._with[place[who]][who] >= repeat]
            if not repeating:
                return
            a = rng.choice(repeating)
            changes = [
                (change // repeat, rng.random(), change, b)
                for change, b in self._changes(a)
                if rests_until[b] <= now or cost + change < lowest
            ]
            if changes:
                *_, change, b = min(changes)
                self._swap(a, b)
                rests_until[a] = rests_until[b] = now + rng.randint(2, 4)
                if (cost := cost + change) < lowest:
                    best, lowest = list(place), cost
        for a in everyone:
            if place[a] != best[a]:
                self._swap(a, next(b for b in everyone if best[b] != place[b] == best[a]))

    def polish(self) -> None:
        for _ in range(_MOST_PASSES):
            before = list(self.place)
            for a in range(len(before)):
                change, b = min(self._changes(a), default=(0, a))
                if change < 0:
                    self._swap(a, b)
            if self.place == before:
                return

    def _changes(self, a: int) -> list[tuple[int, int]]:
        """The change in cost with each person whose place `a` may fairly take."""
        here, totals, room, size = self.place[a], self._with, self._room, self._sizes
        own, costs = totals[here], self._costs[a]
        return [
            (totals[there][a] - own[a] + own[b] - totals[there][b] - 2 * costs[b], b)
            for b, there in enumerate(self.place)
            if there != here and (size[there] == size[here] or room[a] == room[b])
        ]

    def _swap(self, a: int, b: int) -> None:
        here, there = self.place[a], self.place[b]
        self.place[a], self.place[b] = there, here
        for table, goes, comes in ((here, a, b), (there, b, a)):
            rows = zip(self._with[table], self._costs[goes], self._costs[comes], strict=True)
            self._with[table] = [total - less + more for total, less, more in rows]


def partners(table: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """The pairs of partners among people in seat order.

    A bot's partner is paired with themselves.
    """
    return tuple((table[seat], table[seat::2][-1]) for seat in range(min(2, len(table))))


def in_teams(table: Sequence[str], partnered: Mapping[str, Mapping[str, int]]) -> list[str]:
    """The order of seats that puts together those who have been partners least."""

    def times(order: Sequence[str]) -> int:
        return sum(partnered.get(one, {}).get(other, 0) for one, other in partners(order))

    return list(min(permutations(table), key=times))
