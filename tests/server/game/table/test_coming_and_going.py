from unittest.mock import ANY

from protocol import commands as c
from tests.support.positions import refused
from tests.support.tables import Evening

HANDS = ["g1 g2 g4", "y1 y2 y4", "y5 y6 y7"]
DUDS = "b1 b2 b4 b5 b6 b7 b8 b9"


def playing(*company, **rules):
    return Evening(*company, **rules).deal(HANDS[: len(company)], pile=DUDS)


def test_a_dropped_players_seat_is_held_and_the_clock_runs_as_usual():
    evening = playing("Ana", "Ben").drop("Ana")
    assert evening.seat(0)["away"]
    assert evening.wait(25)["turn"] == 1


def test_a_token_reclaims_its_seat_and_its_name():
    evening = playing("Ana", "Ben").drop("Ana").join("", player="Ana")
    assert evening.view("Ana")["hand"] == ["g1", "g2", "g4"]
    assert evening.seat(0) == {"name": "Ana", "cards": 3, "score": 0, "id": ANY}


def stood_in():
    evening = playing("Ana", "Ben").wait(25).draw("Ben")
    assert "stand_in" not in evening.seat(0)
    return evening.wait(25)


def test_after_two_time_outs_in_a_row_a_bot_stands_in():
    evening = stood_in()
    assert evening.seat(0)["stand_in"]
    assert evening.draw("Ben").wait(0.9)["turn"] == 1


def test_reconnecting_or_im_back_takes_the_seat_again():
    assert "stand_in" not in stood_in().join("Ana").seat(0)
    assert "stand_in" not in stood_in().send("Ana", c.Back()).seat(0)


def test_only_a_real_move_clears_the_count_of_time_outs():
    evening = stood_in().send("Ana", c.Back()).draw("Ben")
    assert evening.wait(25).seat(0)["stand_in"]
    evening = stood_in().draw("Ben").draw("Ana").draw("Ben")
    assert "stand_in" not in evening.wait(25).seat(0)


def test_with_no_clock_anyone_may_ask_for_a_stand_in_after_60_idle_seconds():
    evening = playing("Ana", "Ben", turn_seconds=0).wait(59.999)
    with refused("not_idle"):
        evening.send("Ben", c.StandIn(0))
    assert evening.wait(0.001).send("Ben", c.StandIn(0)).wait(0)["turn"] == 1


def test_being_away_for_300_seconds_counts_as_leaving_and_the_others_see_it_coming():
    evening = playing("Ana", "Ben", "Cy", turn_seconds=0).drop("Cy")
    assert evening.wait(299.999).seat(2)["leaves_at"] == evening.now + 1
    assert evening.wait(0.001).seat(2) is None


def test_anyone_can_choose_to_wait_longer():
    evening = playing("Ana", "Ben", "Cy", turn_seconds=0).drop("Cy").wait(290)
    assert evening.send("Ben", c.Wait(2)).wait(299).seat(2)["away"]


def test_with_nobody_connected_the_bots_do_not_play_on_and_nobody_is_removed():
    evening = playing("Ana", "normal", "Ben").draw("Ana").join("Wes", watch=True)
    paused = evening.drop("Ana", "Ben").view()
    assert paused["paused"]
    assert evening.wait(7200).view() == paused


def test_the_first_to_return_finds_the_same_position_and_all_clocks_afresh():
    evening = Evening("Ana", "Ben").deal(["r1 r2", "b1"]).play("Ana", "r1").wait(2)
    view = evening.drop("Ana", "Ben").wait(7200).join("Ana").view("Ana")
    assert (view["hand"], view["turn"]) == (["r2"], 1)
    times = [view["call_by"], view["deadline"], view["seats"]["1"]["leaves_at"]]
    assert [time - evening.now for time in times] == [3000, 25_000, 300_000]


def test_after_a_restart_presence_is_put_right_and_the_clocks_start_afresh():
    evening = playing("Ana", "Ben")
    evening.now += 600_000
    evening.restart()
    evening.join("Ben", node="new")
    assert (evening.seat(0)["away"], evening["turn"]) == (True, 0)
    assert evening["deadline"] == evening.now + 25_000


def test_a_table_closes_after_24_hours_unused_whatever_its_watchers_do():
    evening = playing("Ana", "Ben").drop("Ana", "Ben").wait(23 * 3600).join("Wes", watch=True)
    assert not evening.wait(3599).table.closed
    assert evening.wait(1).table.closed


def test_play_continues_while_two_players_remain_and_bots_count():
    evening = playing("Ana", "Ben", "easy").send("Ana", c.Leave())
    assert (evening["phase"], evening["turn"]) == ("playing", 1)


def test_below_two_players_the_game_ends_with_no_winner_and_no_points():
    evening = playing("Ana", "Ben").send("Ben", c.Leave())
    assert (evening["phase"], evening.seat(0)["score"]) == ("match_over", 0)
    assert "winner" not in evening["result"]


def test_the_game_also_ends_if_the_second_last_player_leaves_during_a_result():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"]).play("Ana", "r1").send("Ben", c.Leave())
    assert (evening["phase"], evening["result"].get("winner")) == ("match_over", None)


def test_when_the_last_person_leaves_the_table_closes():
    assert playing("Ana", "easy", "easy").send("Ana", c.Leave()).table.closed


def test_a_removed_person_cannot_rejoin_and_a_bot_takes_the_hand_unranked():
    evening = playing("Ana", "Ben").send("Ana", c.Remove(1))
    assert (evening.seat(1)["bot"], evening.seat(1)["cards"], evening["unranked"]) == (
        "normal",
        3,
        True,
    )
    with refused("removed"):
        evening.join("Ben", watch=True)


def test_if_the_host_leaves_a_connected_person_becomes_host():
    assert Evening("Ana", "easy", "Ben", "Cy").drop("Ben").send("Ana", c.Leave())["host"] == 3


def test_an_absent_host_lends_the_role_after_60_seconds_and_gets_it_back():
    evening = Evening("Ana", "Ben").drop("Ana")
    assert evening.wait(59.999)["host"] == 0
    assert evening.wait(0.001)["host"] == 1
    assert evening.join("Ana")["host"] == 0


def test_a_watcher_never_becomes_host():
    assert Evening("Ana").join("Wes", watch=True).drop("Ana").wait(600)["host"] == 0


def test_a_latecomer_watches_and_takes_a_free_seat_at_the_next_deal():
    evening = Evening("Ana", "Ben").deal(["r1", "b9"]).join("Cy").join("Wes", watch=True)
    assert ("you" in evening.view("Cy"), evening.waiting) == (False, ["Cy"])
    evening.play("Ana", "r1").wait(6)
    assert evening.seat(2) == {"name": "Cy", "cards": 7, "score": 0, "id": ANY}
    assert evening.seat(3) is None


def test_a_latecomer_may_take_a_bots_seat_and_starts_at_0():
    evening = Evening("Ana", "Ben", "Cy", "hard").deal(["b9", "b8", "b7", "r1"], lead=3)
    evening.join("Di", watch=True).send("Di", c.Sit()).wake()
    assert evening.seat(3)["score"] == 24
    assert evening.wait(6).seat(3) == {"name": "Di", "cards": 7, "score": 0, "id": ANY}


def test_someone_who_left_this_match_gets_their_own_score_back():
    evening = Evening("Ana", "Ben", "Cy").deal(["b9", "r1", "b7"], lead=1).play("Ben", "r1")
    assert evening.send("Ben", c.Leave()).join("Ben").wait(6).seat(1)["score"] == 16


def test_a_watcher_who_sits_down_ends_a_pause_with_fresh_clocks():
    evening = Evening("Ana").drop("Ana").wait(600).join("Ben", watch=True).send("Ben", c.Sit())
    assert (evening.wait(59).seat(0)["name"], evening["host"]) == ("Ana", 0)


def test_a_table_is_kept_for_as_long_as_someone_sits_at_it():
    evening = Evening("Ana").wait(3 * 24 * 3600)
    assert not evening.table.closed
    assert evening.now - evening.log[-1].at <= 12 * 3_600_000


def test_someone_who_sits_down_after_a_match_does_not_get_the_last_occupants_hand():
    evening = playing("Ana", "Ben").send("Ben", c.Leave()).join("Cy").send("Ana", c.Leave())
    view = evening.join("Di").view("Di")
    assert (view["phase"], view["you"], "hand" in view) == ("match_over", 0, False)


def test_the_next_person_round_the_table_stands_in_for_an_absent_host():
    evening = Evening("Ana", "Ben", "Cy", "Di").send("Ana", c.Arrange((0, 2))).drop("Ana")
    assert evening.wait(61)["host"] == 3


def test_a_host_whose_node_was_taken_for_dead_keeps_their_seat_as_they_start():
    evening = Evening("Ana", "Ben", "Cy", "Di", "Eve").drop("Ana").send("Ana", c.Start())
    assert (evening.seat(evening["host"])["name"], evening.waiting) == ("Ana", ["Eve"])
