"""Whoever looks away loses nothing, and holds nobody up."""

import pytest

from protocol import commands as c
from server.game.roster import presence
from server.game.table import open_tables
from server.game.table.state import Table
from tests.support.positions import refused
from tests.support.tables import NODE, Evening

SIX = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]
HANDS = ["r1 r2 r4", "r5 r6 r7"]


def seated(evening):
    return [who.name for who in evening.table.people.values()]


def look(evening, name, on):
    return evening.commit(lambda draft: presence.mark_looking(draft, name, NODE, on))


def next_match(evening, **more):
    host = evening.table.who(evening["host"]).player
    return evening.send(host, c.Finish()).send(host, c.Start(**more))


def test_someone_who_is_away_at_the_start_is_dealt_in_and_takes_over_on_returning():
    evening = Evening("Ana", "Ben").drop("Ben").send("Ana", c.Start())
    assert (evening.seat(1)["cards"], evening.seat(1)["stand_in"]) == (7, True)
    assert "left" not in [event["type"] for event in evening.events]
    assert "stand_in" not in evening.join("Ben").seat(1)


def test_a_stand_in_plays_at_once_in_any_later_round_too():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"]).play("Ana", "r1").drop("Ben").wait(7)
    assert evening.view("Ben")["stand_in_moves"] == 1


def test_the_host_can_start_without_them_and_they_sit_down_at_the_deal_after_their_return():
    evening = Evening("Ana", "Ben", "Cy").drop("Cy").send("Ana", c.Start(without_absent=True))
    assert (seated(evening), evening.waiting) == (["Ana", "Ben"], ["Cy"])
    assert seated(evening.deal(["r1", "b1"]).play("Ana", "r1").wait(6)) == ["Ana", "Ben"]
    evening.join("Cy").deal(["r1", "b1"]).play("Ana", "r1").wait(6)
    assert seated(evening) == ["Ana", "Ben", "Cy"]


def test_an_open_table_deals_in_only_those_who_are_there():
    evening = Evening()
    evening.table = Table("table", evening.table.rules, open=True)
    for name in ("Ana", "Ben"):
        evening.commit(lambda d, n=name: open_tables.sit_down(d, n, NODE, n, None, False))
    assert seated(evening.drop("Ben").wait(15)) == ["Ana"]


@pytest.mark.parametrize("how", ["dropped", "hidden"])
def test_a_turn_that_runs_out_on_someone_who_is_not_looking_is_played_for_them(how):
    evening = Evening("Ana", "Ben").deal(HANDS)
    evening.drop("Ana") if how == "dropped" else look(evening, "Ana", False)
    assert evening.wait(24.9).seat(0)["cards"] == 3
    assert (evening.wait(0.1).seat(0)["cards"], evening.seat(0)["stand_in"]) == (2, True)
    evening.join("Ana") if how == "dropped" else look(evening, "Ana", True)
    assert "stand_in" not in evening.seat(0)


def test_with_no_clock_a_stand_in_comes_after_a_minute_unless_someone_waits_for_them():
    evening = Evening("Ana", "Ben", turn_seconds=0).deal(HANDS).drop("Ana")
    assert "stand_in" not in evening.wait(59).send("Ben", c.Wait(0)).wait(59).seat(0)
    assert evening.wait(1).seat(0)["stand_in"]


def test_someone_who_waits_their_turn_asleep_keeps_their_place_their_time_and_their_way_in():
    evening = Evening(*SIX, turn_seconds=0).send("Ana", c.TakeTurns(True))
    evening.send("Ana", c.GiveTime(evening.table.id_for("Ed"), "double"))
    evening.send("Ana", c.Lock(True)).send("Ana", c.Start()).drop("Ed").wait(1800)
    assert [(guest["name"], guest["place"]) for guest in evening["guests"].values()] == [
        ("Ed", 1),
        ("Flo", 2),
    ]
    seat = next_match(evening).table.seat_of("Ed")
    assert evening.seat(seat)["stand_in"]
    assert evening.seat(seat)["leaves_at"] == evening.now + 300_000
    assert (evening.join("Ed").view("Ed")["you"], evening.seat(seat)["time"]) == (seat, "double")


def test_someone_whom_the_host_starts_without_stays_at_the_front_of_the_queue():
    evening = Evening(*SIX).send("Ana", c.TakeTurns(True)).send("Ana", c.Start()).drop("Ed")
    assert "Flo" in seated(next_match(evening, without_absent=True))
    assert evening.join("Ed").view("Ed")["guests"][evening.table.id_for("Ed")]["place"] == 1


@pytest.mark.parametrize("without_absent", [False, True])
def test_a_host_who_is_away_as_the_acting_host_starts_is_host_on_returning(without_absent):
    evening = Evening("Ana", "Ben", "Cy").drop("Ana").wait(60)
    evening.send("Ben", c.Start(without_absent=without_absent)).join("Ana")
    evening.send("Ana", c.Finish()).send("Ana", c.Start())
    assert (evening["host"], evening["rightful_host"]) == (evening.view("Ana")["you"], None)


def test_a_host_who_is_away_as_their_turn_to_sit_out_comes_is_still_the_host():
    evening = Evening(*SIX, "Gus", "Hal").send("Ana", c.TakeTurns(True)).send("Ana", c.Start())
    assert "Ana" not in seated(next_match(evening.drop("Ana").wait(60)))
    assert "finish" in evening.join("Ana").view("Ana")["may"]


def test_a_host_who_sits_out_has_a_hosts_powers_and_no_other_guest_has():
    evening = Evening(*SIX, "Gus", "Hal").send("Ana", c.TakeTurns(True)).send("Ana", c.Start())
    acting = next_match(evening).table.who(evening["host"]).player
    evening.send("Ana", c.GiveTime(evening.table.id_for("Ed"), "double"))
    evening.send("Ana", c.Remove(who=evening.table.id_for(acting)))
    with refused("not_seated"):
        evening.send("Ben", c.Finish())
    with refused("not_allowed"):
        evening.send("Ana", c.Remove(who=evening.table.id_for("Ana")))
    assert evening.send("Ana", c.Finish())["phase"] == "match_over"


def test_a_host_who_has_left_is_not_the_host_on_coming_again():
    evening = Evening(*SIX, "Gus", "Hal").send("Ana", c.TakeTurns(True)).send("Ana", c.Start())
    assert "finish" not in next_match(evening).send("Ana", c.Leave()).join("Ana").view("Ana")["may"]


def test_with_no_clock_a_page_that_is_out_of_sight_holds_nobody_up_for_long():
    evening = look(Evening("Ana", "Ben", turn_seconds=0).deal(HANDS).wait(600), "Ana", False)
    assert ("stand_in" in evening.wait(59).seat(0), evening.wait(1).seat(0)["stand_in"]) == (
        False,
        True,
    )


def test_someone_who_sleeps_through_the_seat_that_they_waited_for_keeps_all_else():
    evening = Evening(*SIX[:5], turn_seconds=0).send("Ana", c.TakeTurns(True))
    evening.send("Ana", c.GiveTime(evening.table.id_for("Ed"), "double"))
    next_match(evening.send("Ana", c.Lock(True)).send("Ana", c.Start()).drop("Ed")).wait(301)
    assert "Ed" not in seated(evening)
    assert evening.join("Ed").table.person("Ed").time == "double"


def test_a_table_does_not_close_on_someone_whom_the_host_started_without():
    evening = Evening("Ana", "Ben", "easy").drop("Ben").send("Ana", c.Start(without_absent=True))
    assert evening.send("Ana", c.Leave()).join("Ben").view("Ben")["you"] == evening["host"]
