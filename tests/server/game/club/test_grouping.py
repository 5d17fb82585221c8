from collections import Counter, defaultdict
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.club import Sitter
from server.game.club import grouping, tournament


@pytest.mark.parametrize(
    ("people", "sizes"), [(2, [2]), (5, [3, 2]), (9, [3, 3, 3]), (10, [4, 3, 3])]
)
def test_the_fewest_tables_as_even_as_can_be(people, sizes):
    assert grouping.sizes(people) == sizes


def evening(crowds, seed):
    """Yields each seating, with how many of its pairs have already met."""
    rng, lately, met = Random(seed), [], defaultdict(Counter)
    for people in crowds:
        tables = grouping.seat(people, lately, met, rng)
        assert sorted(who for table in tables for who in table) == sorted(people)
        assert [len(table) for table in tables] == grouping.sizes(len(people))
        pairs = [pair for table in tables for pair in permutations(table, 2)]
        yield tables, sum(met[a][b] > 0 for a, b in pairs) // 2
        lately += tables
        for a, b in pairs:
            met[a][b] += 1


def crowd(count):
    return [f"m{n}" for n in range(count)]


def at_smaller_tables(tables):
    return [who for table in tables if len(table) < len(tables[0]) for who in table]


# At a second seating, counted by hand: the fewest that still share out the smaller tables.
FEWEST_REPEATS = {2: 1, 3: 3, 4: 6, 5: 2, 6: 2, 7: 6, 8: 4}
FEWEST_REPEATS |= {10: 4, 11: 3, 12: 3, 13: 2, 14: 4, 17: 4}
SEATINGS_WITH_NO_REPEAT = {9: 4, 15: 5, 16: 5, 19: 5, 20: 5}
SEATINGS_WITH_NO_REPEAT |= {4 * n - gap: n for n in (7, 8, 11, 13, 16) for gap in (0, 1)}


@pytest.mark.parametrize("count", range(2, 65))
def test_the_smaller_tables_are_shared_out_and_nobody_meets_twice_too_soon(count):
    for seed in range(2):
        people, clean = crowd(count), SEATINGS_WITH_NO_REPEAT.get(count, 3)
        small, repeats = Counter(dict.fromkeys(people, 0)), []
        for tables, again in evening([people] * max(5, clean), seed):
            small.update(at_smaller_tables(tables))
            assert max(small.values()) - min(small.values()) <= 1
            repeats.append(again)
        if count in FEWEST_REPEATS:
            assert repeats[:2] == [0, FEWEST_REPEATS[count]]
        else:
            assert repeats[:clean] == [0] * clean


@settings(max_examples=25, deadline=None)
@given(st.integers(2, 58), st.lists(st.sets(st.sampled_from("abcdef")), max_size=6), st.integers())
def test_those_who_stay_share_the_smaller_tables_while_others_come_and_go(count, visitors, seed):
    people, small = crowd(count), Counter()
    for tables, _ in evening([people + sorted(some) for some in visitors], seed):
        small.update(at_smaller_tables(tables))
        assert max(small[who] for who in people) - min(small[who] for who in people) <= 1


@given(st.integers(2, 24), st.integers(0, 2**32))
def test_at_a_first_seating_no_change_of_places_would_bring_more_strangers_together(count, seed):
    rng, people, met = Random(seed), crowd(count), defaultdict(dict)
    for a, b in combinations(people, 2):
        met[a][b] = met[b][a] = rng.randrange(6)

    def meetings(*tables):
        return sum(met[a][b] for table in tables for a, b in combinations(table, 2))

    for one, other in combinations(grouping.seat(people, [], met, rng), 2):
        for a, b in ((a, b) for a in one for b in other):
            assert meetings({*one, b} - {a}, {*other, a} - {b}) >= meetings(one, other)


@pytest.mark.parametrize("seed", range(5))
def test_meetings_of_other_evenings_only_break_ties(seed):
    people = crowd(24)
    first = [people[n : n + 4] for n in range(0, 24, 4)]
    tonight = {pair for table in first for pair in permutations(table, 2)}
    met = {a: {b: 1 if (a, b) in tonight else 50 for b in people if b != a} for a in people}

    def pairs(lately):
        tables = grouping.seat(people, lately, met, Random(seed))
        return {pair for table in tables for pair in permutations(table, 2)}

    assert len(pairs([]) & tonight) > len(tonight) / 2
    assert not pairs(first) & tonight


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=3))
def test_a_tournament_gives_any_size_of_table_the_same_average_and_follows_the_places(losers):
    sitters = [Sitter("W", 250, won=True), *(Sitter("L", n, left=left) for n, left in losers)]
    points = tournament.points(sitters)
    assert (points[0], sum(points)) == (12, 6 * len(sitters))
    for (a, first), (b, second) in permutations(zip(sitters[1:], points[1:], strict=True), 2):
        assert (first > second) == ((not a.left, a.score) > (not b.left, b.score))
