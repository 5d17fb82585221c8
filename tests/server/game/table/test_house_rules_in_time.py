"""House rules with clocks, bots, views and restarts."""

import pytest

from engine.bots import NOTICES
from protocol import commands as c
from server.game.table.facts import StandIn
from server.game.table.log import TABLE_LOG
from tests.support.positions import refused
from tests.support.tables import Evening

DUDS = "y1 y1 y2 y2 y4 y4 y5 y5 y6 y6"


def test_a_challenge_shows_the_hand_to_the_challenger_alone():
    evening = Evening("Ana", "Ben", "Cy", wild_four="challenge").join("Wes", watch=True)
    evening.deal(["W4 r1 g9", "b1", "b2"], pile=DUDS).play("Ana", "W4", "b")
    evening.send("Ben", c.Challenge(evening["step"]))
    assert evening.view("Ben")["shown"] == {"seat": 0, "hand": ["r1", "g9"]}
    assert "g9" not in str([evening.view("Cy"), evening.view("Wes"), evening.events])


def test_a_stack_looks_the_same_whether_or_not_its_target_can_answer():
    views = [
        Evening("Ana", "Ben", stacking=True).deal(["rD r1 r2", hand]).play("Ana", "rD").view("Ana")
        for hand in ("gD", "g1")
    ]
    assert views[0] == views[1]


def test_when_two_jump_ins_race_the_first_wins_and_the_other_costs_nothing():
    evening = Evening("Ana", "Ben", "Cy", jump_in=True).deal(["r1", "r5 b1 b2", "g1"], top="r5")
    step = evening["step"]
    won = evening.send("Ben", c.Play(step, "r5")).table
    for name, card in [("Ana", "r1"), ("Ben", "r5")]:
        with refused("stale"):
            evening.send(name, c.Play(step, card))
    assert evening.table == won


def test_a_bot_jumps_in_at_a_human_pace():
    evening = Evening("Ana", "hard", jump_in=True).deal(["b1", "r5 b2 b4"], top="r5")
    assert evening.wait(0.8).seat(1)["cards"] == 3
    assert evening.wait(1).seat(1)["cards"] == 2


def forgot(*company):
    evening = Evening("Ana", *company, last_call="catch")
    return evening.deal(["r1 r2", "r5 r6 r7", "g1"][: 1 + len(company)], pile=DUDS).play(
        "Ana", "r1"
    )


def test_a_bot_catches_at_a_human_pace_and_only_once_the_3_seconds_are_up():
    evening = forgot("Ben", "hard")
    assert evening.wait(3.8).seat(0)["cards"] == 1
    assert evening.wait(1.2).seat(0)["cards"] == 3


def test_a_bot_due_to_move_waits_2_seconds_more_so_that_people_can_catch(monkeypatch):
    monkeypatch.setitem(NOTICES, "easy", 0)
    evening = forgot("easy", "Cy")
    assert "can" not in evening.wait(2.999).view("Cy")
    assert evening.wait(2).view("Cy")["can"] == ["catch"]
    assert evening.wait(0.001)["turn"] == 2


def test_a_bot_answers_a_stack_and_swaps_with_the_shortest_hand():
    evening = Evening("Ana", "normal", stacking=True).deal(["rD r1 r2", "gD r5 r6"])
    assert evening.play("Ana", "rD").wait(0.9)["penalty"] == 4
    evening = Evening("Ana", "normal", "Cy", seven_zero=True)
    evening.deal(["b1 b2 b4", "r7 r9 g1 g2 g4", "y1 y2"], lead=1).wait(0.9)
    assert [evening.seat(seat)["cards"] for seat in range(3)] == [3, 2, 4]


def test_a_bot_with_the_shortest_hand_does_not_give_it_away():
    evening = Evening("Ana", "normal", seven_zero=True).deal(["b1 b2 b4 b5", "r7 r1 g1"], lead=1)
    assert evening.wait(0.9)["top"] == "r1"


STATES = {
    "stack": ({"stacking": True}, "rD", None),
    "challenge": ({"wild_four": "challenge"}, "W4", "g"),
    "swap": ({"seven_zero": True}, "r7", None),
    "jump-in": ({"jump_in": True}, "r5", None),
}


@pytest.fixture(params=STATES)
def midway(request):
    rules, card, color = STATES[request.param]
    evening = Evening("Ana", "Ben", "Cy", **rules).deal(
        [f"{card} r1 r2", "b1 b2", "r5 g1"], pile=DUDS
    )
    return evening.play("Ana", card, color, target=2)


def test_a_time_out_moves_each_new_state_on(midway):
    assert (midway.wait(25)["turn"], midway["penalty"]) == (2, None)


def test_a_stand_in_moves_each_new_state_on(midway):
    midway.commit(lambda draft: draft.add(StandIn(1, True)))
    assert (midway.wait(0.9)["turn"], midway["penalty"]) == (2, None)


def test_a_leaver_in_each_new_state_costs_the_others_nothing(midway):
    cards = [midway.seat(seat)["cards"] for seat in (0, 2)]
    midway.send("Ben", c.Leave())
    assert (midway["turn"], midway["penalty"]) == (2, None)
    assert [midway.seat(seat)["cards"] for seat in (0, 2)] == cards


def test_each_new_state_survives_a_restart(midway):
    before = [midway.view(name) for name in ("Ben", "Cy")]
    midway.table = TABLE_LOG.load(
        [TABLE_LOG.decode(TABLE_LOG.encode(entry)) for entry in midway.log]
    )
    midway.restart("Ana", "Ben", "Cy")
    assert [midway.view(name) for name in ("Ben", "Cy")] == before
