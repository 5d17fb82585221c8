"""`same_number`, alone and against every other rule, and what bots make of it."""

from random import Random

import pytest

from engine import facts as f
from engine import options
from engine.bots import STRATEGIES
from engine.bots.hard import memory
from engine.bots.hard.judging import CLEARLY_BETTER, judge
from engine.sight import sight
from tests.support import positions
from tests.support.positions import cards, refused


def game_of(hands, **setting):
    return positions.Game(hands, same_number=True, **setting)


def companions(game, seat=0):
    return options.companions(game.round, seat, options.playable(game.round, seat))


def test_cards_land_in_their_order_and_the_last_is_on_top():
    game = game_of(["r5 g5 g5 b5 y5 y1", "g1"]).play("r5 g5 b5 g5")
    assert game.discards == cards("r3 r5 g5 b5 g5")
    assert (game.hand(0), game.color, game.turn) == ("y1 y5", "g", 1)


def test_only_playable_numbers_have_companions():
    game = game_of(["r5 g5 r1 g2 b2 rS gS W W", "g1"])
    assert companions(game) == {"r5": ("g5",)}


@pytest.mark.parametrize(
    ("played", "code"),
    [
        ("g5 r5", "not_playable"),  # the first card must fit
        ("r5 r1", "not_playable"),
        ("rS gS", "not_playable"),
        ("W W", "not_playable"),
        ("r5 r5", "not_in_hand"),
        ("r5 g5 g5", "not_in_hand"),
        ("r5 b5", "not_in_hand"),
        ("r5 nonsense", "not_in_hand"),
    ],
)
def test_anything_else_is_refused(played, code):
    with refused(code):
        game_of(["r5 g5 r1 rS gS W W", "g1"]).play(played, "r")


def test_without_the_rule_a_play_is_one_card():
    game = positions.Game(["r5 g5 b1", "g1"])
    assert companions(game) == {}
    with refused("not_playable"):
        game.play("r5 g5")


def test_a_single_card_tells_nothing_of_its_companions():
    with_more = game_of(["r5 g5 b5", "g1"]).play("r5")
    assert with_more.facts == game_of(["r5 g6 b7", "g1"]).play("r5").facts


@pytest.mark.parametrize("last_call", ["auto", "catch", "off"])
def test_going_out_with_several_needs_no_call(last_call):
    game = game_of(["r5 g5 b5", "g9"], last_call=last_call).play("r5 g5 b5")
    assert game.end == f.Ended(0, 9)


@pytest.mark.parametrize(("last_call", "held", "exposed"), [("auto", 3, ()), ("catch", 1, (0,))])
def test_playing_down_to_one_card_owes_the_call(last_call, held, exposed):
    game = game_of(["r5 g5 b5 y1", "g9"], last_call=last_call)
    assert "call" not in game.can(0)
    assert game.play("r5 g5 b5").owing == (0,)
    game.do(f.MissCall(0))
    assert (game.counts[0], game.exposed) == (held, exposed)


def test_the_call_goes_with_a_play_that_leaves_one_card():
    hands = ["r5 g5 b5 y1", "g9"]
    assert game_of(hands).play("r5 g5 b5", call=True).called == (0,)
    assert not game_of(hands).play("r5 g5", call=True).facts[0].call
    off = game_of(hands, last_call="off").play("r5 g5 b5", call=True)
    assert off.called == off.owing == ()


def test_several_sevens_swap_once_and_several_zeros_pass_hands_once():
    game = game_of(["r7 g7 y1 y2", "b1", "b2 b4"], seven_zero=True)
    with refused("target_needed"):
        game.play("r7 g7")
    assert [game.play("r7 g7", target=2).hand(0), game.hand(2)] == ["b2 b4", "y1 y2"]
    game = game_of(["r0 g0 y1 y2", "b1", "b2 b4"], seven_zero=True).play("r0 g0")
    assert [game.hand(seat) for seat in range(3)] == ["b2 b4", "y1 y2", "b1"]


@pytest.mark.parametrize("hand", ["r7 g7", "r0 g0"])
def test_going_out_on_sevens_or_zeros_moves_no_hand(hand):
    assert game_of([hand, "b1", "b2"], seven_zero=True).play(hand).end == f.Ended(0, 3)


def test_a_jump_in_is_one_card_and_the_twin_of_the_top_one():
    game = game_of(["r5 g5 y1 y2", "b1", "r5 g5 b5"], jump_in=True).play("r5 g5")
    assert (game.playable(2), companions(game, 2)) == ("g5", {})
    with refused("not_playable"):
        game.play("g5 b5", seat=2)


def test_draw_cards_are_stacked_one_at_a_time():
    game = game_of(["rD y1 y2", "gD bD r5 g5"], stacking=True, cross_stacking=True).play("rD")
    assert companions(game, 1) == {}
    for played in ("gD bD", "r5 g5"):
        with refused("not_playable"):
            game.play(played)


@pytest.mark.parametrize(("pile", "until"), [("r5", False), ("b8 r5", True)])
def test_a_drawn_card_goes_first_and_may_take_others_along(pile, until):
    game = game_of(["g5 r1 g1 y2", "b1"], pile=pile, draw_until_playable=until).draw()
    assert companions(game) == {"r5": ("g5",)}
    with refused("not_playable"):
        game.play("r1 g1")
    assert game.play("r5 g5").top == "g5"


def test_without_play_drawn_a_draw_still_ends_the_turn():
    game = game_of(["g5 y2", "b1"], pile="r5", play_drawn=False).draw()
    assert (game.turn, companions(game)) == (1, {})


def test_must_play_asks_for_only_one_card():
    assert game_of(["r5 g5 y1", "b1"], must_play=True).play("r5").hand(0) == "y1 g5"


def test_finish_on_lets_numbers_go_out_together_or_leave_a_card_that_cannot():
    assert game_of(["r5 g5", "b1"], finish_on="number").play("r5 g5").end
    game = game_of(["r5 g5 gS", "g1 b1"], finish_on="number").play("r5 g5", call=True)
    assert game.play("g1").playable(0) == ""


def test_a_wild_draw_four_is_judged_by_the_top_cards_colour():
    game = game_of(["r5 g5 y1 y2", "W4 r1"], wild_four="strict").play("r5 g5")
    assert game.playable() == "W4"


def test_a_team_goes_out_with_several():
    game = game_of(["r5 g5", "b1", "b9", "b2"], teams=True).play("r5 g5")
    assert game.end == f.Ended(0, 3, (0, 2))


def test_on_an_opening_wild_any_of_them_may_go_first():
    game = game_of(["r5 g5 y1", "b1"], top="W", first_card="any")
    assert companions(game) == {"r5": ("g5",), "g5": ("r5",)}


def choice(level, game):
    return STRATEGIES[level](sight(game.round, 0), Random(1))


@pytest.mark.parametrize("level", STRATEGIES)
@pytest.mark.parametrize("hand", ["r5 g5 b5", "r7 g7", "r0 g0"])
def test_every_bot_goes_out_with_several(level, hand):
    game = game_of([hand, "b1", "b2", "b4"], seven_zero=True, teams=True, finish_on="number")
    assert game.do(choice(level, game)).end


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_ends_on_the_colour_that_it_holds(level):
    move = choice(level, game_of(["r5 g5 b5 g1 g2 g8", "y1 y2 y4"], must_play=True))
    assert move.cards == cards("r5 b5 g5")


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_does_not_shorten_a_hand_that_it_gives_away_or_spend_its_last_number(level):
    swapping = game_of(["r7 g7 b1 b2", "y1"], seven_zero=True, must_play=True)
    assert choice(level, swapping).cards == ("r7",)
    finishing = game_of(["r5 g5 b5 yS", "y1 y2"], finish_on="number", must_play=True)
    assert len(choice(level, finishing).cards) == 2


def test_the_hard_bot_counts_every_card_of_a_play():
    game = game_of(["r5 g5 b5 y1 y2", "b1 b2"]).play("r5 g5 b5")
    reading = memory.read_table(sight(game.round, 1))
    assert (reading.held[:2], reading.likes[3] > 0) == ([2, 2], True)


def test_the_review_weighs_any_choice_of_companions_and_faults_a_missed_win():
    seen = sight(game_of(["r5 g5 b5", "y1"]).round, 0)
    verdict = judge(seen, f.Play(0, "r5", also=("g5",)))
    assert (verdict.reason.why, verdict.gap > CLEARLY_BETTER) == ("all_out", True)
    assert judge(seen, f.Play(0, "r5", also=("b5", "g5"))).gap == 0
