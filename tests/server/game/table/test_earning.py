"""A result belongs to whoever played for it."""

import pytest

from protocol import commands as c
from server.game.table import deadlines, play, record
from server.game.table.draft import TableDraft
from tests.server.game.table.test_club_results import sitters
from tests.server.game.table.test_club_table import seated
from tests.server.game.table.test_giving_up import record_of
from tests.support.tables import Evening

NO_FIT = "g0 g1 g1 g2 g2 y0 y1 y1 y2 y2"


def outcomes(evening, decision):
    draft = TableDraft(evening.table, evening.now, evening.context)
    decision(draft)
    evening.commit(decision)
    return {one.name: one for each in record.records_of(draft) for one in each.outcomes}


def stood_in_for(evening, seat=0):
    return evening.commit(lambda draft: play.stand_in(draft, seat))


@pytest.mark.parametrize(("own", "wins"), [(0, None), (1, None), (2, 1)])
def test_a_match_in_which_a_stand_in_made_most_moves_is_not_the_persons_win(own, wins):
    evening = Evening("Ana", "Ben", target=0, last_call="off")
    evening.deal(["r1 r2 r4 r5", "b9"], pile=NO_FIT.replace("1", "9").replace("2", "8"))
    for card in ("r1", "r2")[:own]:
        evening.play("Ana", card).draw("Ben")
    while stood_in_for(evening).wait(1)["phase"] == "playing":
        evening.draw("Ben")
    result = evening["result"]
    assert (result["places"], result.get("stood_in")) == ({"0": 1, "1": 2}, None if wins else [0])
    assert (evening.seat(0).get("wins"), evening.seat(1).get("wins")) == (wins, None)


def test_a_stand_ins_moves_are_counted_over_the_whole_match_and_past_a_leaving():
    evening = stood_in_for(
        Evening("Ana", "Ben", "Cy").deal(["r1", "b1", "b2"], lead=1, pile=NO_FIT), 1
    )
    evening.wait(1).send("Ben", c.Leave()).join("Ben").draw("Cy").play("Ana", "r1").wait(6)
    assert evening.view("Ben")["stand_in_moves"] == 1
    assert "stand_in_moves" not in evening.send("Ana", c.Start(restart=True)).view("Ben")


def test_a_round_with_no_move_of_ones_own_is_neither_a_win_nor_a_loss():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"])
    assert record_of(evening, "Ana", c.Play(evening.table.step, "r1")) == ([("Ana", True)], True)
    evening = stood_in_for(Evening("Ana", "Ben").deal(["r1", "b1"], lead=1, pile=NO_FIT)).draw(
        "Ben"
    )
    evening.now += 900
    assert {n: o.ranked for n, o in outcomes(evening, deadlines.meet_next).items()} == {"Ben": True}


@pytest.mark.parametrize(("turns", "scores"), [(5, [100, 0]), (6, [100, 212])])
def test_at_time_up_a_later_round_counts_only_once_everyone_has_had_three_turns(turns, scores):
    evening = Evening("Ana", "Ben").deal(["r1", "W W"]).play("Ana", "r1")
    evening.deal(["W W W4 W4 r9", "b1"], pile="g0 y0 g1 y1 g2 y2")
    for name in (["Ana", "Ben"] * 3)[:turns]:
        evening.draw(name)
    counted = outcomes(evening, play.finish)
    assert [evening.seat(seat)["score"] for seat in (0, 1)] == scores
    assert evening["result"].get("unscored", False) == (turns == 5)
    assert [name for name, one in counted.items() if one.won_match] == [["Ana"], ["Ben"]][turns - 5]


def test_a_draw_and_the_play_of_that_card_are_one_turn():
    evening = Evening("Ana", "Ben").deal(["r1", "W W"]).play("Ana", "r1")
    evening.deal(["b8", "b9"], pile="r1 r2 r4 r5")
    for name, card in zip(["Ana", "Ben"] * 2, ["r1", "r2", "r4", "r5"], strict=True):
        evening.draw(name).play(name, card, call=True)
    assert evening.send("Ana", c.Finish())["result"]["unscored"]


def test_a_deal_that_has_barely_begun_settles_no_tie():
    evening = Evening("Ana", "Ben").deal(["r1", "b9"]).play("Ana", "r1")
    evening.deal(["b9", "r1"], lead=1).play("Ben", "r1").deal(["W", "b1"])
    assert evening.send("Ana", c.Finish())["result"]["places"] == {"0": 1, "1": 1}


def test_a_match_in_which_no_person_has_moved_counts_for_nobody():
    evening = Evening("Ana", "Ben", "hard", match_seconds=120).send("Ana", c.Start()).wait(60)
    assert not outcomes(evening, play.finish)
    assert (evening["result"]["no_winner"], "places" in evening["result"]) == ("no_moves", False)
    assert not evening.table.wins
    assert sitters(seated("Ana", "Ben").join("Ana").join("Ben").commit(play.finish)) == []


def test_the_last_player_at_an_abandoned_match_has_not_won_it():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"]).under_way().send("Ben", c.Leave())
    assert (evening["result"]["no_winner"], evening.seat(0).get("wins")) == ("too_few", None)
