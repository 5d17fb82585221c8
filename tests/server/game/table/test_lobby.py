import pytest

from engine.rules import Rules
from protocol import commands as c
from tests.support.positions import refused
from tests.support.tables import Evening


def test_people_sit_in_order_and_the_creator_is_host():
    evening = Evening("Ana", "Ben")
    assert (evening.view("Ben")["you"], evening["host"], evening["phase"]) == (1, 0, "lobby")


def test_two_people_with_one_name_are_told_apart():
    assert Evening("Ana").join("Ana", player="other").seat(1)["name"] == "Ana 2"


def test_the_host_adds_and_removes_bots_by_seat_and_level():
    evening = Evening("Ana").send("Ana", c.AddBot("hard", seat=2))
    assert (evening.seat(1), evening.seat(2)["bot"]) == (None, "hard")
    with refused("seat_taken"):
        evening.send("Ana", c.AddBot(seat=2))
    assert evening.send("Ana", c.Remove(2)).seat(2) is None


def test_a_table_has_four_seats():
    evening = Evening("Ana", "Ben", "Cy", "Di").join("Eve")
    assert "you" not in evening.view("Eve")
    with refused("table_full"):
        evening.send("Ana", c.AddBot())


def test_a_friend_takes_a_bots_seat_when_the_lobby_is_full():
    evening = Evening("Ana", "easy", "easy", "easy").join("Ben")
    assert evening.view("Ben")["you"] == 3


def test_a_start_fills_the_empty_seats_with_normal_bots_only_when_asked():
    assert len(Evening("Ana", "Ben").send("Ana", c.Start())["seats"]) == 2
    seats = Evening("Ana").send("Ana", c.Start(fill=True))["seats"]
    assert [seat.get("bot") for seat in seats.values()] == [None, "normal", "normal", "normal"]


def test_a_match_needs_two_players():
    with refused("too_few"):
        Evening("Ana").send("Ana", c.Start())


HOSTING = [c.Start(), c.AddBot(), c.Remove(2), c.SetRules(Rules(target=100))]


@pytest.mark.parametrize("command", HOSTING)
def test_only_the_host_sets_rules_changes_bots_and_starts(command):
    with refused("not_host"):
        Evening("Ana", "Ben", "easy").send("Ben", command)


@pytest.mark.parametrize("command", HOSTING)
def test_rules_and_bot_seats_are_locked_during_a_match(command):
    evening = Evening("Ana", "Ben", "easy").deal(["r1", "b1", "g1"])
    with refused("locked"):
        evening.send("Ana", command)
    with refused("locked"):
        evening.play("Ana", "r1").send("Ana", command)


def test_the_rules_that_the_host_sets_are_the_ones_dealt():
    evening = Evening("Ana", "Ben").send("Ana", c.SetRules(Rules(starting_hand=3, turn_seconds=0)))
    evening.send("Ana", c.Start())
    assert (evening.seat(1)["cards"], evening["deadline"]) == (3, None)


def test_a_watcher_has_no_hand_and_no_moves():
    evening = Evening("Ana", "Ben").join("Wes", watch=True).deal(["r1", "b1"])
    assert not {"you", "hand", "playable", "can"} & set(evening.view("Wes"))
    with refused("not_seated"):
        evening.draw("Wes")


def test_watchers_are_limited():
    evening = Evening("Ana")
    for number in range(evening.context.max_watchers):
        evening.join(f"Watcher {number}", watch=True)
    with refused("too_many_watchers"):
        evening.join("Wes", watch=True)
