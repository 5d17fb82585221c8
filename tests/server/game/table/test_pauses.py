"""Pauses and outages: time in which nobody can play."""

import pytest
from msgspec import structs

from protocol import commands as c
from server.game.table import club_table, holding, open_tables, play, presence
from server.game.table.club_table import Claim
from server.game.table.log import TABLE_LOG
from server.game.table.state import ClubLink, Table
from tests.server.game.table.test_club_table import seated, status_after
from tests.support.positions import refused
from tests.support.tables import NODE, Evening

HANDS = ["r1 r2 r4", "r5 r6 r7", "r8 r9 g1"]


def paused(**rules):
    evening = Evening("Ana", "easy", "Cy", **rules).deal(HANDS).play("Ana", "r1")
    return evening.send("Cy", c.Pause())


def in_a_timed_tournament(seconds):
    evening, claims = Evening(), [Claim(1, name, name, None) for name in ("Ana", "Ben")]
    link = ClubLink("club", 1, ends_by=evening.now + seconds * 1000)
    evening.commit(lambda draft: club_table.open_for(draft, link, claims, True, False))
    return evening.join("Ana").join("Ben")


def outage(evening, seconds):
    """The server is killed, and the next one opens the table with nobody connected."""

    def recover(draft):
        presence.mark_away(draft, lambda *_: True)
        holding.allow_for_outage(draft, True)

    evening.now += seconds * 1000
    return evening.commit(recover)


def test_anyone_seated_can_pause_and_anyone_seated_can_resume():
    evening = paused().join("Eve")
    assert (evening.wait(599)["step"], evening["held"], evening["held_by"]) == (2, True, 2)
    with refused("not_seated"):
        evening.send("Eve", c.Hold(False))
    assert (evening.send("Ana", c.Hold(False))["held_by"], evening.wait(0.9)["step"]) == (None, 3)


def test_a_pause_ends_by_itself_after_ten_minutes_however_often_it_is_asked_for():
    evening = paused().wait(599).send("Ana", c.Pause()).send("Cy", c.Pause())
    assert (evening["held_by"], evening.wait(1)["held"]) == (2, None)


def test_a_match_is_paused_for_half_an_hour_at_most():
    evening = paused(turn_seconds=0).wait(600)
    for _ in range(2):
        evening.send("Cy", c.Pause()).wait(600)
    with refused("paused_enough"):
        evening.send("Cy", c.Pause())
    assert evening.send("Ana", c.Start(restart=True)).send("Cy", c.Pause())["held"]


def test_a_pause_survives_a_restart_and_everyones_coming_back():
    evening = paused().restart()
    evening.table = TABLE_LOG.load(evening.log)
    assert evening.join("Ana").join("Cy").wait(60)["held_by"] == 2


def test_nobody_loses_a_seat_or_the_role_during_a_pause():
    evening = paused().drop("Ana").wait(600)
    assert (evening["host"], evening.seat(0)["leaves_at"]) == (0, evening.now + 300_000)


def test_nobody_is_idle_during_a_pause():
    evening = Evening("Ana", "Ben", turn_seconds=0).deal(HANDS[:2]).send("Ana", c.Pause())
    with refused("not_idle"):
        evening.wait(120).send("Ben", c.StandIn(0))


def test_a_result_stays_during_a_pause_though_everyone_here_is_ready():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"]).play("Ana", "r1").send("Ben", c.Pause())
    assert evening.drop("Ben").send("Ana", c.Ready()).wait(60)["phase"] == "round_over"


@pytest.mark.parametrize(("name", "command"), [("Cy", c.Leave()), ("Ana", c.Finish())])
def test_a_pause_ends_with_its_match_and_when_whoever_asked_for_it_leaves(name, command):
    assert not paused().send(name, command)["held"]


@pytest.mark.parametrize(
    ("company", "stop"), [(("Ana", "easy"), c.Hold(True)), (("Ana", "Ben"), c.Pause())]
)
def test_the_matchs_clock_stands_still_too(company, stop):
    evening = Evening(*company, match_seconds=90).deal(HANDS[:2]).wait(10).send("Ana", stop)
    assert evening.wait(500)["ends_at"] - evening["stopped_at"] == 80_000
    evening.send("Ana", c.Hold(False))
    assert (evening["ends_at"], evening["stopped_at"]) == (evening.now + 80_000, None)


def test_a_clubs_table_is_not_abandoned_while_paused_and_is_afterwards():
    evening = seated("Ana", "Ben").join("Ana").join("Ben").send("Ana", c.Pause())
    assert evening.drop("Ana", "Ben").wait(899)["phase"] == "playing"
    assert evening.wait(1)["phase"] == "match_over"


def test_the_hold_that_a_hidden_page_sends_unasked_pauses_no_game_among_friends():
    """A page of release 2.0.0 sends one wherever `may` has it, as when it reloads to upgrade."""
    evening = Evening("Ana", "Ben").deal(HANDS[:2])
    assert {"hold", "pause"} & set(evening.view("Ana")["may"]) == {"pause"}
    with refused("not_solo"):
        evening.send("Ana", c.Hold(True))


def test_neither_strangers_nor_a_timed_tournament_can_be_paused():
    strangers = Evening()
    strangers.table = Table("table", strangers.table.rules, open=True)
    for name in ("Ana", "Ben"):
        strangers.commit(lambda d, n=name: open_tables.sit_down(d, n, NODE, n, None, False))
    for evening in (strangers.wait(15), in_a_timed_tournament(300)):
        with refused("not_solo"):
            evening.send("Ana", c.Pause())


def test_a_clock_that_is_set_back_makes_a_pause_no_longer():
    evening = paused(match_seconds=90)
    evening.now -= 3_600_000
    assert evening.commit(play.restart_clocks).wait(600)["ends_at"] == evening.now + 90_000


def test_time_in_which_the_server_was_down_is_given_back_with_ten_seconds_to_reconnect():
    evening = Evening("Ana", "Ben", match_seconds=90).deal(HANDS[:2]).wait(10).play("Ana", "r1")
    assert outage(evening, 600).wait(9).join("Ben")["ends_at"] == evening.now + 80_000
    assert outage(evening, 600).wait(89.9)["phase"] == "playing"
    assert evening.wait(0.1)["phase"] == "match_over"


def test_so_is_the_time_for_which_it_was_stopped_with_nobody_connected():
    evening = Evening("Ana", "Ben", match_seconds=90).deal(HANDS[:2]).wait(10).drop("Ana", "Ben")
    evening.now += 600_000
    evening.context = structs.replace(evening.context, started_at=evening.now)
    evening.commit(lambda draft: holding.allow_for_outage(draft, False))
    assert evening.wait(1).join("Ben")["ends_at"] == evening.now + 80_000


def test_a_tournaments_match_that_runs_out_in_an_outage_counts_for_nobody():
    evening = outage(in_a_timed_tournament(90).draw("Ana"), 100)
    status = status_after(evening, play.finish)
    assert (status.over, status.sitters, evening["result"]["no_winner"]) == (True, (), "outage")


def test_a_tournaments_match_that_outlasts_an_outage_ends_on_time_and_counts():
    evening = in_a_timed_tournament(90).under_way()
    ends_at = evening["ends_at"]
    assert outage(evening, 50).join("Ana")["ends_at"] == ends_at
    assert evening.wait(40)["result"]["places"]


def test_a_match_that_ends_in_a_pause_costs_nobody_their_seat_and_has_not_run_out_of_time():
    evening = paused(match_seconds=180).drop("Cy").wait(360).send("Ana", c.Finish()).wait(0)
    assert (evening.seat(2)["leaves_at"], evening["result"]["early"]) == (
        evening.now + 300_000,
        True,
    )


def test_short_pauses_cannot_renew_a_turn_for_ever():
    evening = Evening("Ana", "Ben").deal(HANDS[:2])
    for _ in range(30):
        evening.wait(10).send("Ana", c.Pause()).send("Ana", c.Hold(False))
    assert "pause" not in evening.view("Ana")["may"]


def test_nobody_is_caught_during_a_pause():
    evening = (
        Evening("Ana", "Ben", last_call="catch").deal(["r1 r2", "b1"]).play("Ana", "r1").wait(3)
    )
    with refused("paused"):
        evening.send("Ana", c.Pause()).send("Ben", c.Catch())
    assert evening.send("Ben", c.Hold(False)).send("Ben", c.Catch()).seat(0)["cards"] == 3


def test_nor_does_a_tournaments_match_count_that_ends_before_people_can_be_back():
    late = outage(in_a_timed_tournament(240).draw("Ana"), 238).wait(2)
    cut_off = (
        in_a_timed_tournament(240).draw("Ana").commit(presence.interrupt).drop("Ben").wait(240)
    )
    assert late["result"]["no_winner"] == cut_off["result"]["no_winner"] == "outage"
