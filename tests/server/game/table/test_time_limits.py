import pytest

from protocol import commands as c
from server.features.replays.checking import check
from server.game.table import commands, play, record
from server.game.table.draft import TableDraft
from tests.server.game.table.test_club_table import seated
from tests.support.positions import refused
from tests.support.tables import Evening


def id_of(evening, name):
    return evening.view(name)["me"]


def finished(hands, **rules):
    names = ["Ana", "Ben", "Cy", "Di"][: len(hands)]
    return Evening(*names, **rules).deal(hands).under_way().send("Ana", c.Finish())["result"]


def test_when_time_is_up_the_hand_worth_least_wins_and_scores_the_others():
    result = finished(["r9 r8", "b1 b2 b3", "W"])
    assert (result["winner"], result["points"], result["time_up"]) == (1, 67, True)
    assert (result["places"], result["left"]) == (
        {"0": 2, "1": 1, "2": 3},
        {"0": 17, "1": 6, "2": 50},
    )


def test_a_tie_goes_to_fewer_cards_and_after_that_nobody_wins_the_round():
    assert finished(["r1 r2", "b3"])["winner"] == 1
    result = finished(["r3", "b3", "g9"])
    assert ("winner" in result, "seed" in result, result["final"]) == (False, False, True)
    assert result["places"] == {"0": 1, "1": 1, "2": 3}


def test_in_teams_the_pair_of_hands_counts_and_partners_share_a_place():
    result = finished(["r0", "b4", "r9", "b3"], teams=True)
    assert (result["winners"], result["points"]) == ([1, 3], 9)
    assert result["places"] == {"0": 2, "1": 1, "2": 2, "3": 1}


def test_a_one_round_match_ranks_everyone():
    evening = Evening("Ana", "Ben", "Cy", target=0).deal(["r1", "b9 b8", "g2"]).play("Ana", "r1")
    assert evening["result"]["places"] == {"0": 1, "1": 3, "2": 2}


@pytest.mark.parametrize("between_rounds", [True, False])
def test_the_highest_score_wins_the_match_whoever_wins_the_last_round(between_rounds):
    evening = Evening("Ana", "Ben").deal(["r1", "W W"]).play("Ana", "r1")
    if not between_rounds:
        evening.deal(["r9", "b1"], pile="g0 g1 g1 y0 y1 y1")
        for name in ["Ana", "Ben"] * 3:
            evening.draw(name)
    draft = TableDraft(evening.table, evening.now, evening.context)
    evening.send("Ana", c.Finish())
    assert evening["result"]["winner"] == (0 if between_rounds else 1)
    assert (evening["result"]["places"], evening.seat(0)["score"]) == ({"0": 1, "1": 2}, 100)
    assert (evening.seat(0).get("wins"), evening.seat(1).get("wins")) == (1, None)
    draft.table, draft.facts = evening.table, list(evening.log[-1].facts)
    assert [one.name for one in record.records_of(draft)[0].outcomes if one.won_match] == ["Ana"]


def test_the_replay_of_a_round_that_ran_out_of_time_verifies():
    evening = Evening("Ana", "Ben", match_seconds=30).send("Ana", c.Start()).draw("Ana").wait(30)
    assert check(record.replay(evening.table, evening.table.round)).end.winner is not None


def test_a_limit_needs_nobody_connected():
    evening = Evening("Ana", "Ben", match_seconds=600).send("Ana", c.Start())
    assert evening.wait(10).drop("Ana", "Ben").wait(589.9)["phase"] == "playing"
    assert evening.wait(0.1)["phase"] == "match_over"
    assert "early" not in evening["result"]


@pytest.mark.parametrize("limit", [0, 600])
def test_a_match_that_the_host_finishes_did_not_run_out_of_time(limit):
    evening = Evening("Ana", "Ben", match_seconds=limit).send("Ana", c.Start())
    assert evening.send("Ana", c.Finish())["result"]["early"]


def test_in_the_last_minute_a_turn_lasts_ten_seconds_at_most_for_everyone():
    evening = Evening("Ana", "Ben", match_seconds=120, turn_seconds=0).deal(["r1 r2", "b1 b2"])
    evening.send("Ana", c.GiveTime(id_of(evening, "Ben"), "unlimited"))
    assert evening.wait(59)["deadline"] is None
    assert evening.wait(1)["deadline"] == evening.now + 10_000
    assert evening.play("Ana", "r1", call=True)["deadline"] == evening.now + 10_000


@pytest.mark.parametrize(("time", "ms"), [("double", 50_000), ("unlimited", None)])
def test_one_person_gets_more_time_and_the_others_do_not(time, ms):
    evening = Evening("Ana", "Ben").deal(["r1 r2 r3", "r4 r5 r6"])
    with refused("not_host"):
        evening.send("Ben", c.GiveTime(id_of(evening, "Ben"), time))
    evening.send("Ana", c.GiveTime(id_of(evening, "Ben"), time))
    assert evening.play("Ana", "r1")["deadline"] == (ms and evening.now + ms)
    assert evening.play("Ben", "r4")["deadline"] == evening.now + 25_000


def test_an_abandoned_club_table_ends_by_itself_but_a_private_one_waits():
    club = seated("Ana", "Ben").join("Ana").join("Ben").draw("Ana").drop("Ana", "Ben")
    assert club.wait(299)["phase"] == "playing"
    assert club.wait(1)["result"]["places"]
    assert club.wait(12).table.closed
    assert Evening("Ana", "easy").deal(["r1", "b1"]).drop("Ana").wait(3600)["phase"] == "playing"


def test_a_table_is_not_taken_for_abandoned_because_the_server_was_down():
    evening = seated("Ana", "Ben").join("Ana").drop("Ana")
    evening.now += 3_600_000
    assert evening.wake().wait(299)["phase"] == "playing"


def test_taking_turns_gives_six_people_as_many_matches_each_and_says_who_is_next():
    names = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]
    evening, played = Evening(*names).send("Ana", c.TakeTurns(True)), []
    for _ in range(6):
        guests = evening["guests"].values()
        promised = {guest["name"] for guest in guests if guest["plays_in"] == 1}
        evening.send(evening.table.who(evening["host"]).player, c.Start())
        played += (now := [who.name for who in evening.table.people.values()])
        assert promised <= set(now)
        assert "Ana" not in now or now[evening["host"]] == "Ana"
        evening.send(now[evening["host"]], c.Finish())
    assert [played.count(name) for name in names] == [4] * 6


def test_a_clock_that_is_set_back_does_not_put_off_the_limit():
    evening = Evening("Ana", "Ben", match_seconds=600).send("Ana", c.Start())
    evening.now -= 3_600_000
    assert evening.commit(play.restart_clocks)["ends_at"] == evening.now + 600_000


def test_a_loss_and_a_result_in_one_decision_are_both_recorded():
    evening = Evening("Ana", "Ben", "Cy").deal(["r1", "b9", "g5"]).under_way()
    draft = TableDraft(evening.table, evening.now, evening.context)
    commands.obey(draft, "Cy", c.Leave())
    play.finish(draft)
    names = [[one.name for one in each.outcomes] for each in record.records_of(draft)]
    assert names == [["Cy"], ["Ana", "Ben"]]
