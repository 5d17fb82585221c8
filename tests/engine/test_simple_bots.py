from collections import Counter
from random import Random

import pytest

from engine import facts as f
from engine.bots.simple import at_random, by_tips, half_at_random
from engine.sight import sight
from tests.support.positions import Game

LONG = "b1 b2 b4 b5"


def choices(strategy, hands, times=1, **position):
    seen, rng = sight(Game(hands, **position).round, 0), Random(1)
    return [strategy(seen, rng) for _ in range(times)]


@pytest.mark.parametrize(
    ("hands", "card"),
    [
        (["r9 g3 g1 g2 W", LONG], "g3"),
        (["r9 r1 W", LONG], "r9"),
        (["W4 W g1", LONG], "W"),
        (["r9 rS rD W4", "b1 b2"], "rD"),
        (["r9 rS W4", "b1 b2"], "rS"),
        (["r9 rR W4", "b1 b2"], "rR"),
        (["r9 rR W4", "b1 b2", "g1"], "W4"),
    ],
)
def test_tips_attacks_a_short_hand_and_otherwise_sheds_its_longest_colour(hands, card):
    assert choices(by_tips, hands)[0].card == card


def test_tips_names_its_longest_colour():
    assert choices(by_tips, ["W g1 g2 y1", LONG])[0].color == "g"


@pytest.mark.parametrize("strategy", [at_random, by_tips, half_at_random])
def test_a_simple_bot_draws_when_stuck(strategy):
    assert choices(strategy, ["g1", LONG]) == [f.Draw(0)]


def test_random_counts_twins_twice():
    played = Counter(move.card for move in choices(at_random, ["r1 r1 r2", LONG], 3000))
    assert played["r1"] == pytest.approx(2000, abs=100)


def test_easy_plays_at_random_half_the_time():
    played = Counter(move.card for move in choices(half_at_random, ["r9 r1", LONG], 3000))
    assert played["r1"] == pytest.approx(750, abs=100)
