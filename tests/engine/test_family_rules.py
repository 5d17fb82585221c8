"""`cross_stacking`, `must_play`, `finish_on`, `call_penalty` and `first_card`."""

from itertools import count
from random import Random

import pytest

from engine import facts as f
from engine import options
from engine.bots import STRATEGIES
from engine.cards import FACE
from engine.round import Round, deal_cards
from engine.rules import Rules
from engine.sight import sight
from tests.support.positions import Game, refused

CROSS = {"stacking": True, "cross_stacking": True}


def test_either_draw_card_answers_the_other_and_the_penalty_adds_up():
    game = Game(["rD r1 r2", "W4 W g1", "gD bD g2"], **CROSS).play("rD")
    assert game.playable() == "W4"
    assert game.play("W4", "g").playable() == "gD"
    assert game.play("gD").penalty == 8
    assert game.draw().counts == [10, 2, 2]


def test_cross_stacking_without_stacking_is_refused_with_its_reason():
    with refused("bad_rule") as refusal:
        Rules(cross_stacking=True).check()
    assert "only with stacking" in refusal.value.message


def test_a_draw_four_that_answers_a_draw_two_is_judged_by_that_cards_colour():
    hands = ["rD r1 r2", "W4 r5 g1", "b1 b2 b4"]
    assert Game(hands, wild_four="strict", **CROSS).play("rD").playable() == ""
    game = Game(hands, wild_four="challenge", **CROSS).play("rD").play("W4", "g")
    assert game.do(f.Challenge(2)).counts == [2, 8, 3]


def test_whoever_can_play_must():
    game = Game(["r1 b2 b4", "g5 g6"], pile="r9", must_play=True)
    with refused("must_play"):
        game.draw()
    assert game.play("r1").draw().can(1) == ()
    with refused("must_play"):
        game.keep()
    assert game.play("r9").counts == [2, 2]


def test_must_play_leaves_penalties_time_outs_and_play_drawn_as_they_were():
    stack = Game(["rD r1 r2", "gD g6"], stacking=True, must_play=True).play("rD")
    assert stack.draw().counts == [2, 4]
    assert Game(["r1 b2", "g5"], pile="r9", must_play=True).time_out().counts == [3, 1]
    assert Game(["b1 b2", "g5"], pile="r9", must_play=True, play_drawn=False).draw().turn == 1


@pytest.mark.parametrize("last", ["rS", "rR", "rD", "W", "W4"])
def test_only_a_number_goes_out(last):
    game = Game([last, "g5 g6"], pile="W", finish_on="number", must_play=True)
    with refused("not_playable"):
        game.play(last, "r")
    assert game.draw().playable() == "W", "with two cards, neither is the last"


def test_a_last_card_that_is_no_number_neither_answers_nor_jumps_in():
    rules = {"finish_on": "number", "stacking": True, "jump_in": True}
    game = Game(["rD r1 r2", "gD", "rD"], **rules).play("rD")
    assert (game.playable(1), game.playable(2)) == ("", "")


@pytest.mark.parametrize("bot", ["normal", "hard", "saver"])
def test_bots_keep_a_number_for_last(bot):
    def move(game):
        return STRATEGIES[bot](sight(game.round, 0), Random(0))

    assert getattr(move(Game(["r1 W", "g5 g6 g7"], finish_on="number")), "card", "W") == "W"
    assert move(Game(["W", "g5 g6"], pile="r9", finish_on="number").draw()) == f.Keep(0)


@pytest.mark.parametrize("cards", [1, 8])
def test_a_missed_or_caught_call_costs_the_chosen_cards(cards):
    def forgot(**rules):
        return Game(["r1 r2", "g5 g6"], call_penalty=cards, **rules).play("r1").do(f.MissCall(0))

    assert forgot().counts == forgot(last_call="catch").do(f.Catch(1)).counts == [1 + cards, 2]


@pytest.mark.parametrize("cards", [0, 9])
def test_the_penalty_has_bounds(cards):
    with refused("bad_rule"):
        Rules(call_penalty=cards).check()


def opening_on(face, players=3, **rules):
    seats, rules = tuple(range(players)), Rules(first_card="any", **rules)
    deals = (deal_cards(rules, seats, 0, str(seed)) for seed in count())
    return Round.dealt(next(deal for deal in deals if FACE[deal.discards[0]] == face))


@pytest.mark.parametrize(
    ("face", "turn", "direction", "cards"),
    [("5", 0, 1, 7), ("S", 1, 1, 7), ("D", 1, 1, 9), ("R", 2, -1, 7), ("W", 0, 1, 7)],
)
def test_the_first_card_acts_on_the_lead(face, turn, direction, cards):
    round = opening_on(face, stacking=True)
    assert (round.turn, round.direction, len(round.hands[0])) == (turn, direction, cards)
    assert (len(round.discards), round.penalty) == (1, 0)


def test_any_card_goes_on_an_opening_wild_and_a_draw_four_is_turned_past():
    for wild_four in ("strict", "challenge"):
        game = Game(["W4 W g1 bS", "y1"], top="W", wild_four=wild_four)
        assert (game.color, game.playable()) == (None, "g1 bS W W4")
        assert "challenge" not in options.can(game.play("W4", "g").round, 1)
    assert opening_on("W4").top != "W4"
