import pytest

from protocol import commands as c
from tests.support.positions import refused
from tests.support.tables import Evening

STUCK = {"hands": ["g1 g2 g4", "y1 y2 y4"], "pile": "b1 b2 b4 b5 b6 b7 b8 b9"}


def test_a_turn_lasts_25_seconds_and_then_the_player_draws():
    evening = Evening("Ana", "Ben").deal(**STUCK)
    assert evening["deadline"] == evening.now + 25_000
    assert evening.wait(24.999)["turn"] == 0
    assert (evening.wait(0.001)["turn"], evening.seat(0)["cards"]) == (1, 4)


@pytest.mark.parametrize(("thought", "left"), [(3, 22), (24, 5)])
def test_after_a_draw_at_least_5_seconds_remain(thought, left):
    evening = Evening("Ana", "Ben").deal(["g1", "y1"], pile="r9").wait(thought).draw("Ana")
    assert evening["deadline"] == evening.now + left * 1000


def test_with_no_clock_nobody_times_out():
    assert Evening("Ana", "Ben", turn_seconds=0).deal(**STUCK).wait(3600)["turn"] == 0


def test_a_move_for_another_step_is_stale():
    evening = Evening("Ana", "Ben").deal(["rS rS r1 r2", "b1"])
    move = c.Play(evening["step"], "rS")
    evening.send("Ana", move)
    with refused("stale"):
        evening.send("Ana", move)


def test_the_step_rises_with_moves_but_not_with_calls_penalties_or_presence():
    evening = Evening("Ana", "Ben").deal(["r1 r2", "r5 r6"])
    assert evening.play("Ana", "r1")["step"] == 2
    assert evening.send("Ben", c.Call()).wait(3).drop("Ana").join("Wes")["step"] == 2


def test_a_bot_pauses_before_it_moves():
    evening = Evening("Ana", "normal").deal(["r1 r2 r4", "r5 r6 r7"]).play("Ana", "r1")
    assert evening.wait(0.359)["turn"] == 1
    assert evening.wait(0.001)["turn"] == 0


def test_a_person_who_lets_3_seconds_pass_takes_two_cards():
    evening = Evening("Ana", "Ben").deal(["r1 r2", "b1"]).play("Ana", "r1")
    assert evening.view("Ana")["call_by"] == evening.now + 3000
    assert evening.wait(2.999).seat(0)["cards"] == 1
    assert evening.wait(0.001).events == [
        {"type": "took", "seat": 0, "count": 2, "why": "missed_call"}
    ]


def test_a_call_within_3_seconds_earns_the_badge_however_hard_others_hammer_catch():
    evening = Evening("Ana", "Ben").deal(["r1 r2", "b1"]).play("Ana", "r1")
    for _ in range(29):
        with refused("no_catch"):
            evening.wait(0.1).send("Ben", c.Catch())
    seat = evening.send("Ana", c.Call()).wait(5).seat(0)
    assert (seat["cards"], seat["called"]) == (1, True)


def bot_down_to_one(level, seed, *others):
    evening = Evening("Ana", level, *others, seed=seed)
    return evening.deal(["b1 b2", "r1 g9", "r5 r6 r7"][: 2 + len(others)], lead=1).wake()


def forgetful(*others):
    evenings = (bot_down_to_one("easy", seed, *others) for seed in range(50))
    return next(evening for evening in evenings if not evening.seat(1).get("called"))


@pytest.mark.parametrize(("level", "share"), [("easy", 0.5), ("normal", 0.15), ("hard", 0)])
def test_bots_forget_their_share_of_calls(level, share):
    forgot = sum(not bot_down_to_one(level, seed).seat(1).get("called") for seed in range(600))
    assert forgot / 600 == pytest.approx(share, rel=0.3)


def test_a_bot_that_forgets_gets_no_automatic_penalty_but_can_be_caught():
    evening = forgetful().wait(20)
    assert evening.seat(1)["cards"] == 1
    assert evening.send("Ana", c.Catch()).seat(1)["cards"] == 3


def test_a_bot_due_to_move_waits_out_the_3_seconds_so_that_people_can_catch():
    evening = forgetful("normal")
    assert "catch" in evening.wait(2.999).view("Ana")["can"]
    assert "catch" not in evening.wait(0.001).view("Ana")["can"]


def round_won(**rules):
    return Evening("Ana", "Ben", "easy", **rules).deal(["r1", "W b9", "g5"]).play("Ana", "r1")


def test_a_result_shows_every_hand_for_6_seconds_and_then_the_next_seat_leads():
    evening = round_won()
    result = evening["result"]
    assert (result["winner"], result["points"]) == (0, 64)
    assert result["hands"] == {"1": ["b9", "W"], "2": ["g5"]}
    assert evening.wait(5.999)["phase"] == "round_over"
    evening.wait(0.001)
    assert (evening["phase"], evening["turn"], evening["result"]) == ("playing", 1, None)
    assert evening.seat(0)["score"] == 64


def test_a_result_ends_early_once_every_connected_person_is_ready():
    evening = round_won().send("Ana", c.Ready())
    assert evening.wait(1)["phase"] == "round_over"
    assert evening.drop("Ben").wait(0)["phase"] == "playing"


def test_after_a_match_the_table_returns_to_its_lobby_with_the_result_on_show():
    evening = round_won(target=64)
    assert evening["phase"] == "match_over"
    evening.wait(6)
    assert (evening["phase"], len(evening["seats"]), evening["result"]["winner"]) == ("lobby", 3, 0)


@pytest.mark.parametrize("seconds", [0, 60])
def test_the_host_may_start_again_at_any_moment_after_a_match(seconds):
    evening = round_won(target=0).wait(seconds).send("Ana", c.Start())
    assert (evening["phase"], evening["turn"], evening.seat(0)["score"]) == ("playing", 1, 0)
