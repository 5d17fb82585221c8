import pytest

from engine import facts as f
from tests.support.positions import Game, refused


def two_cards(**setting):
    return Game(["r1 r2", "r5 r6 r7", "r8 r9 b9"], pile="g4 g5 g6", **setting)


def test_a_player_may_call_while_holding_two_cards_on_their_turn():
    game = two_cards().do(f.Call(0)).play("r1")
    assert (game.called, game.owing) == ((0,), ())


def test_a_player_may_call_together_with_the_play():
    assert two_cards().play("r1", call=True).called == (0,)


def test_a_player_may_call_just_after_dropping_to_one_card():
    game = two_cards().play("r1")
    assert game.can(0) == ("call",)
    assert game.do(f.Call(0)).called == (0,)


def test_a_call_that_comes_with_an_earlier_card_is_harmless():
    assert Game(["r1 r2 r4", "b1"]).play("r1", call=True).called == ()


def test_a_missed_call_costs_two_cards_while_play_goes_on():
    game = two_cards().play("r1").play("r5").do(f.MissCall(0))
    assert (game.hand(0), game.turn, game.step) == ("r2 g4 g5", 2, 2)


def test_a_player_who_owes_a_call_cannot_play_their_last_card_without_it():
    game = Game(["rS r2", "b1"]).play("rS")
    with refused("call_first"):
        game.play("r2")
    assert game.play("r2", call=True).end.winner == 0


def test_a_call_lapses_whenever_the_hand_grows():
    assert two_cards().do(f.Call(0)).draw().called == ()


def test_a_debt_lapses_whenever_the_hand_grows():
    game = Game(["r1 r2", "rD b1 b2"]).play("r1").play("rD")
    assert (game.owing, game.counts) == ((), [3, 2])


@pytest.mark.parametrize("seat", [0, 1])
def test_a_false_call_is_refused(seat):
    with refused("no_call"):
        Game(["r1 r2 r4", "b1 b2"]).do(f.Call(seat))


def test_a_catch_cannot_beat_the_callers_time():
    with refused("no_catch"):
        two_cards().play("r1").do(f.Catch(1))


def test_a_bot_that_forgot_can_be_caught_once_and_takes_two():
    game = two_cards().play("r1").do(f.ForgetCall(0))
    assert ("catch" in game.can(2), "catch" in game.can(0)) == (True, False)
    assert game.do(f.Catch(2)).counts == [3, 3, 3]
    with refused("no_catch"):
        game.do(f.Catch(1))


def test_the_next_move_ends_the_chance_to_catch():
    game = two_cards().play("r1").do(f.ForgetCall(0)).play("r5")
    with refused("no_catch"):
        game.do(f.Catch(2))


def test_a_rounds_end_cancels_penalties_not_yet_taken():
    game = Game(["r1 r2", "r5"]).play("r1").play("r5")
    assert (game.end.points, game.owing) == (2, ())


def test_a_missed_call_with_no_cards_left_to_take_still_ends_the_debt():
    game = Game(["r1 r2", "b1"], rest=1).play("r1").draw().keep().do(f.MissCall(0))
    assert (game.hand(0), game.owing) == ("r2", ())


def test_with_the_call_off_nobody_owes_or_makes_one():
    game = two_cards(last_call="off")
    assert game.can(0) == ("draw",)
    game.play("r1", call=True)
    assert game.called == game.owing == ()
