from random import Random

import pytest

from engine import facts as f
from engine.bots import STRATEGIES, jumps_in
from engine.round import deal_cards
from engine.rules import Rules
from engine.sight import sight
from tests.support.positions import Game, refused

BOTS = ["easy", "normal", "hard", "random", "saver"]


def test_the_team_scores_both_opponents_cards_and_not_the_partners():
    game = Game(["r1", "b9 W", "W4 gS", "y2"], teams=True).play("r1")
    assert game.end == f.Ended(0, 61, (0, 2))


def test_it_takes_four():
    with refused("too_few"):
        deal_cards(Rules(teams=True), (0, 1, 2), 0, "seed")


def test_nobody_can_catch_their_partner():
    game = Game(["r1 r2", "b1 b2", "g1 g2", "y1 y2"], teams=True, last_call="catch")
    game.play("r1").do(f.MissCall(0))
    assert ["catch" in game.can(seat) for seat in range(4)] == [False, True, False, True]
    with refused("no_catch"):
        game.do(f.Catch(2, 0))


def test_a_seven_may_swap_with_the_partner():
    game = Game(["r7 r2 r4", "b1 b2", "g1", "y1 y2"], teams=True, seven_zero=True)
    assert game.play("r7", target=2).hand(0) == "g1"


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_leaves_its_partners_last_card_alone(bot):
    hands = ["r0 r7 r4 b5 b6 b8", "b1 b2 y4", "g1", "y1 y2 y5"]
    seen = sight(Game(hands, teams=True, seven_zero=True).round, 0)
    for move in (STRATEGIES[bot](seen, Random(seed)) for seed in range(30)):
        assert getattr(move, "card", None) != "r0"
        assert getattr(move, "target", None) != 2


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_jumps_in_on_an_opponents_turn_but_not_on_its_partners(bot):
    game = Game(["b1 b2", "r3 b4", "r3 g2", "y1 y2"], top="r9", teams=True, jump_in=True, lead=1)
    game.round.discards, game.round.turn = ("r3",), 0
    assert [jumps_in(STRATEGIES[bot], sight(game.round, seat)) for seat in (1, 2)] == [True, False]
