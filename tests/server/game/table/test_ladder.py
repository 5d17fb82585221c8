"""The ladder's deals, goals and stars. Every round here is seeded."""

import pytest

from engine import facts as f
from engine.decide import decide
from engine.round import Round
from protocol import commands as c
from server.game.table import goals
from server.game.table.ladder import LADDER
from server.game.table.record import round_record
from tests.support.positions import rigged
from tests.support.tables import Evening
from tools.ladder_lessons import LESSONS
from tools.ladder_players import CAREFUL, HINTS, PANEL, RANDOM, attempt, first_card_scripts, stars
from tools.ladder_search import FIRST_HARD_STEP


def steps(first=1):
    places = range(first, len(LADDER) + 1)
    return pytest.mark.parametrize("place", places, ids=lambda place: LADDER[place - 1].name)


@steps()
def test_all_three_stars_can_be_won_from_what_the_seat_can_see(place):
    assert any(stars(attempt(place, player)) == 3 for player in CAREFUL)


@steps()
def test_the_idea_comes_up_and_decides_the_round(place):
    lesson, table = LESSONS[LADDER[place - 1].name], attempt(place, HINTS)
    assert stars(table)
    assert lesson.comes_up(table.round)
    if lesson.without:
        assert attempt(place, lesson.without).result.stars == 0


@steps(FIRST_HARD_STEP)
def test_the_first_legal_card_loses(place):
    assert {attempt(place, script).result.stars for script in first_card_scripts(place)} == {0}


@steps(FIRST_HARD_STEP)
def test_random_play_seldom_wins(place):
    assert sum(bool(stars(attempt(place, RANDOM, luck))) for luck in range(20)) <= 5


@steps()
def test_the_same_moves_get_the_same_replies_at_any_table(place):
    first, second = (attempt(place, HINTS, luck) for luck in (1, 2))
    assert first.id != second.id
    assert first.round.history == second.round.history


def test_every_win_on_the_stacking_step_has_a_stack():
    place = 1 + [step.name for step in LADDER].index("stacking")
    wins = [table for luck in range(30) if stars(table := attempt(place, PANEL["regular"], luck))]
    assert wins
    assert all(LESSONS["stacking"].comes_up(table.round) for table in wins)


def on_step(place, hands, **rules):
    evening = Evening("Ana", "normal", target=0, turn_seconds=0, last_call="off", **rules)
    evening.table.challenge = place
    return evening.deal(hands, top="r9")


def earned(evening):
    (outcome,) = round_record(evening.table, evening.context).outcomes
    assert outcome.stars == evening["result"]["stars"]
    return outcome.stars


def test_the_goal_is_the_third_star():
    assert LADDER[1].goal.kind == "wild_last"
    assert earned(on_step(2, ["W", "b1 b2"]).play("Ana", "W", "r")) == 3
    assert earned(on_step(2, ["r1", "b1 b2"]).play("Ana", "r1")) == 2


def test_a_loss_earns_nothing():
    assert earned(on_step(1, ["r1 g2", "r2"]).play("Ana", "r1").wait(2)) == 0


def test_a_hint_leaves_only_the_first_star():
    assert earned(on_step(2, ["W", "b1 b2"]).send("Ana", c.AskHint()).play("Ana", "W", "r")) == 1


def test_a_stand_in_that_makes_one_move_leaves_only_the_first_star():
    evening = on_step(2, ["rS rR W", "b1 b2 b3"]).play("Ana", "rS").wait(61)
    evening.send("Ana", c.StandIn(0)).wake().play("Ana", "W", "r")
    assert earned(evening) == 1


def test_a_stand_in_that_makes_most_moves_wins_no_step():
    evening = on_step(2, ["rS rR W", "b1 b2 b3"]).play("Ana", "rS").wait(61)
    evening.send("Ana", c.StandIn(0)).wake().wake()
    assert (evening["result"]["winner"], earned(evening)) == (0, 0)


def test_other_tables_have_no_stars():
    assert "stars" not in on_step(None, ["r1", "b1"]).play("Ana", "r1")["result"]


def test_the_bots_wait_long_enough_for_a_learner_to_jump_in():
    evening = on_step(9, ["r1 r1 g2", "b1 b2"], jump_in=True).play("Ana", "r1")
    step = evening["step"]
    assert evening.wait(2.9)["step"] == step
    assert evening.wait(0.2)["step"] > step


def after(hands, *actions, **position):
    round = Round.dealt(rigged(hands, top="r9", **position))
    for action in actions:
        round, _ = decide(round, action)
    return round


def test_a_draw_and_the_play_of_that_card_are_one_turn():
    moves = f.Draw(0), f.Play(0, "r1"), f.Play(1, "r2"), f.Play(0, "g2")
    round = after(["g2", "r2 b3 b4 b5"], *moves, pile="r1", last_call="off")
    figures = {
        kind: goals.figure(kind, round, 0) for kind in ("turns", "no_draw", "lead", "points")
    }
    assert figures == {"turns": 2, "no_draw": 0, "lead": 3, "points": 12}


def test_only_the_seats_own_swap_counts_and_by_the_cards_that_it_sheds():
    moves = f.Play(0, "r7", target=1), f.Play(1, "g7", target=0)
    round = after(["r7 g7 g1 g2 g3 g4", "b1 b2"], *moves, seven_zero=True)
    assert [goals.figure("swap", round, seat) for seat in (0, 1)] == [3, 2]


def test_only_the_seats_own_jumps_count():
    round = after(["g1 g2", "r9 b2"], f.Play(1, "r9"), jump_in=True)
    assert [goals.figure("jumps", round, seat) for seat in (0, 1)] == [0, 1]
