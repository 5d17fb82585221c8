"""A table that waits: for a slow line, and for someone who is alone with bots."""

import pytest

from engine.bots import FORGETS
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
    assert (evening.wait(0.3)["step"], evening.wait(0.1)["step"]) == (2, 3)


def test_a_held_result_stays_until_its_player_is_ready():
    evening = Evening("Ana", "easy").deal(["r1", "b1"]).play("Ana", "r1").send("Ana", c.Hold(True))
    assert evening.wait(600)["phase"] == "round_over"
    assert evening.send("Ana", c.Ready()).wait(0)["phase"] == "playing"


def test_coming_back_ends_a_hold():
    assert not alone().send("Ana", c.Hold(True)).drop("Ana").join("Ana")["held"]


def test_nobody_can_slow_down_or_hurry_a_game_with_other_people():
    evening = Evening("Ana", "easy", "Ben").deal(["r1 r2 r3", "b1 b2", "g1"])
    with refused("not_solo"):
        evening.send("Ana", c.SetPace("fast"))
    with refused("not_solo"):
        evening.send("Ana", c.Hurry())
    assert evening.play("Ana", "r1").due == evening.now + 900


@pytest.mark.parametrize(("pace", "ms"), [("slow", 1620), ("normal", 360), ("fast", 225)])
def test_the_one_player_sets_the_bots_pace(pace, ms):
    evening = alone().send("Ana", c.SetPace(pace)).play("Ana", "r1")
    assert evening.due == evening.now + ms


def pauses_until_her_turn(evening):
    pauses = []
    while evening["turn"] != 0:
        pauses.append(evening.due - evening.now)
        evening.wake()
    return pauses


def against_three(second="r5 b1 b2", **rules):
    hands = ["r1 r2 r3 r4", second, "r6 g1 g2", "r8 y1 y2"]
    return Evening("Ana", "hard", "hard", "hard", **rules).deal(hands).play("Ana", "r1")


@pytest.mark.parametrize(
    ("second", "rules", "pauses"),
    [
        ("r5 b8 b2", {}, [360, 450]),
        ("W W W", {}, [360, 630]),
        ("r0 b8 b2", {"seven_zero": True}, [360, 630]),
    ],
)
def test_a_bot_pauses_for_longer_when_there_is_more_to_take_in(second, rules, pauses):
    assert pauses_until_her_turn(against_three(second, **rules))[:2] == pauses


def test_hurried_bots_play_quickly_until_the_persons_next_turn():
    evening = against_three("r5 b8 b2").send("Ana", c.Hurry())
    assert pauses_until_her_turn(evening) == [180, 180, 180]
    evening.send("Ana", c.Hurry()).play("Ana", "r2")
    assert evening.due == evening.now + 360


def test_only_a_round_in_play_can_be_hurried():
    evening = Evening("Ana", "easy").deal(["r1", "b1"])
    assert "hurry" in evening.view("Ana")["may"]
    assert "hurry" not in evening.play("Ana", "r1").view("Ana")["may"]
    with refused("not_playing"):
        evening.send("Ana", c.Hurry())


@pytest.mark.parametrize("last_call", ["auto", "catch"])
def test_hurrying_leaves_the_whole_time_to_call(last_call):
    evening = Evening("Ana", "hard", last_call=last_call).deal(["r1 r2", "r5 b8 b2"])
    evening.play("Ana", "r1").send("Ana", c.Hurry()).wait(2.9)
    assert evening.send("Ana", c.Call()).seat(0)["called"]


def test_hurrying_leaves_the_whole_time_to_catch(monkeypatch):
    monkeypatch.setitem(FORGETS, "easy", 1)
    evening = Evening("Ana", "easy", "hard").deal(["r1 r2 r3", "r5 b8", "r6 g1 g2"])
    evening.play("Ana", "r1").send("Ana", c.Hurry()).wait(0.18).wait(2.9)
    assert evening.send("Ana", c.Catch()).seat(1)["cards"] == 3


def test_hurrying_leaves_the_whole_time_to_jump_in():
    evening = against_three("r2 b8 b9", jump_in=True).send("Ana", c.Hurry()).wake()
    assert (evening.view("Ana")["playable"], evening.due) == (["r2"], evening.now + 900)
