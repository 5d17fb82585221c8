"""A table that waits: for a slow line, and for someone who is alone with bots."""

import pytest

from protocol import commands as c
from tests.support.positions import refused
from tests.support.tables import Evening


@pytest.mark.parametrize(("grace", "cards"), [(False, 3), (True, 1)])
def test_a_call_that_is_a_second_late_counts_for_a_page_and_not_for_a_program(grace, cards):
    evening = Evening("Ana", "Ben").join("Ana", grace=grace).deal(["r1 r2", "b1"]).play("Ana", "r1")
    assert evening.view("Ana")["call_by"] == evening.now + 3000
    assert evening.wait(4).seat(0)["cards"] == cards
    assert evening.wait(0.3).seat(0)["cards"] == 3


def test_a_turn_and_a_catch_allow_for_a_slow_line_too():
    evening = Evening("Ana", "hard", last_call="catch").join("Ana", grace=True)
    evening.deal(["r1 r2", "b1 b2"]).wait(26).play("Ana", "r1").wait(4)
    assert evening.send("Ana", c.Call()).seat(0)["called"]


def alone():
    return Evening("Ana", "easy").deal(["r1 r2 r3", "b1 b2"])


def test_bots_and_clocks_wait_while_the_game_is_held_and_then_start_afresh():
    evening = alone().play("Ana", "r1").send("Ana", c.Hold(True))
    assert (evening.wait(3600)["step"], evening["held"], evening["deadline"]) == (2, True, None)
    evening.send("Ana", c.Hold(False))
    assert (evening.wait(0.8)["step"], evening.wait(0.1)["step"]) == (2, 3)


def test_a_held_result_stays_until_its_player_is_ready():
    evening = Evening("Ana", "easy").deal(["r1", "b1"]).play("Ana", "r1").send("Ana", c.Hold(True))
    assert evening.wait(600)["phase"] == "round_over"
    assert evening.send("Ana", c.Ready()).wait(0)["phase"] == "playing"


def test_coming_back_ends_a_hold():
    assert not alone().send("Ana", c.Hold(True)).drop("Ana").join("Ana")["held"]


def test_nobody_can_hold_up_or_hurry_a_game_with_other_people():
    evening = Evening("Ana", "easy", "Ben").deal(["r1 r2 r3", "b1 b2", "g1"])
    with refused("not_solo"):
        evening.send("Ana", c.Hold(True))
    assert evening.send("Ana", c.SetPace("fast")).play("Ana", "r1").due == evening.now + 900


@pytest.mark.parametrize(("pace", "ms"), [("slow", 1620), ("normal", 900), ("fast", 450)])
def test_the_one_player_sets_the_bots_pace(pace, ms):
    evening = alone().send("Ana", c.SetPace(pace)).play("Ana", "r1")
    assert evening.due == evening.now + ms
