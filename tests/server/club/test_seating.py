from collections import Counter, defaultdict
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.club import Sitter
from server.club import seating, tournament


@pytest.mark.parametrize(
    ("people", "sizes"), [(2, [2]), (5, [3, 2]), (9, [3, 3, 3]), (10, [4, 3, 3])]
)
def test_the_fewest_tables_as_even_as_can_be(people, sizes):
    assert seating.sizes(people) == sizes


@given(st.integers(2, 24), st.integers(0, 2**32))
def test_everyone_is_seated_once_and_no_change_of_places_would_be_better(count, seed):
    rng, people, met = Random(seed), [f"m{n}" for n in range(count)], defaultdict(dict)
    for a, b in combinations(people, 2):
        met[a][b] = met[b][a] = rng.randrange(6)
    tables = seating.seat(people, met, rng)
    assert sorted(who for table in tables for who in table) == sorted(people)
    assert (len(tables), max(map(len, tables)) - min(map(len, tables)) <= 1) == (
        -(-count // 4),
        True,
    )

    def meetings(*tables):
        return sum(met[a][b] for table in tables for a, b in combinations(table, 2))

    for one, other in combinations(tables, 2):
        for a, b in ((a, b) for a in one for b in other):
            assert meetings({*one, b} - {a}, {*other, a} - {b}) >= meetings(one, other)


def test_sixteen_people_meet_only_strangers_at_their_second_seating():
    people, met = [f"m{n}" for n in range(16)], defaultdict(Counter)
    for _ in range(2):
        for table in seating.seat(people, met, Random(1)):
            for a, b in permutations(table, 2):
                met[a][b] += 1
    assert {times for row in met.values() for times in row.values()} == {1}


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=3))
def test_a_tournament_gives_any_size_of_table_the_same_average_and_follows_the_places(losers):
    sitters = [Sitter("W", 250, won=True), *(Sitter("L", n, left=left) for n, left in losers)]
    points = tournament.points(sitters)
    assert (points[0], sum(points)) == (12, 6 * len(sitters))
    for (a, first), (b, second) in permutations(zip(sitters[1:], points[1:], strict=True), 2):
        assert (first > second) == ((not a.left, a.score) > (not b.left, b.score))
