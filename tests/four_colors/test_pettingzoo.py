import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, render_test, seed_test

from engine.rules import PRESETS, combinations
from four_colors import Game, Refusal, Rules
from four_colors.moves import Draw, Keep, Play
from four_colors.pettingzoo import ACTIONS, CARDS, SEVERAL, env, move, observe
from four_colors.views import read_view
from protocol import commands as c
from server.cli.bot_files import background, files
from server.game.table.facts import Dealt
from tests.support import positions
from tests.support.tables import Evening

TOGETHER = Rules(same_number=True, seven_zero=True)
PEOPLE = ["Ana", "Ben", "Cy", "Di"]


def allowed(seen):
    return np.flatnonzero(seen["action_mask"]).tolist()


def plain(seen):
    return {name: (array.dtype, array.tolist()) for name, array in seen.items()}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("players", "rules", "max_steps"),
    [
        (2, PRESETS["classic"], 1000),
        (3, PRESETS["party"], None),
        (4, PRESETS["official"], 5),
        (3, TOGETHER, 1000),
    ],
)
def test_pettingzoos_own_checks_pass(players, rules, max_steps):
    api_test(env(players, rules, max_steps, "ansi"), num_cycles=300)
    seed_test(lambda: env(players, rules, max_steps), num_cycles=50)
    render_test(lambda render_mode: env(players, rules, max_steps, render_mode))


@settings(max_examples=40)
@given(
    mix=st.sampled_from(combinations()),
    players=st.integers(2, 4),
    hand=st.sampled_from([3, 7, 15]),
    seed=st.integers(0, 2**32),
)
def test_a_bot_file_at_a_table_sees_and_does_just_what_an_agent_does(mix, players, hand, seed):
    mix = mix | {"starting_hand": hand, "turn_seconds": 0}
    players, rng = 4 if mix["teams"] else players, Random(seed)
    training = env(players, Rules(**mix), max_steps=60)
    training.reset(seed=seed)
    game, evening = training.unwrapped.game, Evening(*PEOPLE[:players], **mix)
    evening.commit(lambda draft: draft.add(Dealt(game._round.deal)))
    while True:
        views = [read_view(evening.view(name)) for name in PEOPLE[:players]]
        for agent, view in zip(training.possible_agents, views, strict=True):
            assert plain(observe(view)) == plain(training.observe(agent))
        seen, _, ended, truncated, _ = training.last()
        if ended or truncated:
            break
        view = views[game.turn]
        assert training.observation_space(training.agent_selection).contains(seen)
        made = [move(action, view) for action in allowed(seen)]
        assert len(set(made)) == len(made)
        assert set(made) <= set(game.moves())
        assert set(made) >= {one for one in game.moves() if not getattr(one, "also", ())}
        assert training.unwrapped.suggest("normal") in allowed(seen)
        action = rng.choice(allowed(seen))
        answer = files._checked(move(action, view), view)
        evening.send(PEOPLE[game.turn], background._command(view.step, answer))
        training.step(action)


def view_of(hands, **setting):
    return Game._from_round(positions.Game(hands, **setting).round).view(0)


def test_the_released_numbers_keep_their_meaning():
    view = view_of(["r7 g1 g1 W", "b1", "b2 b3"], seven_zero=True)
    seen = observe(view)
    assert {a: move(a, view) for a in allowed(seen)} == {
        **{52 + n: Play("W", color) for n, color in enumerate("rygb")},
        **{60: Play("r7", None, 1), 61: Play("r7", None, 2), 72: Draw()},
    }
    numbers = {place: n for place, n in enumerate(seen["observation"].tolist()) if n}
    assert numbers == {7: 1, 27: 2, 52: 1, 57: 1, 108: 1, 112: 4, 113: 1, 114: 2, 116: 100}
    assert (len(CARDS), len(seen["observation"]), len(seen["action_mask"])) == (54, 120, 75)


def test_under_same_number_more_actions_play_all_of_a_number_with_a_chosen_top():
    def several(hands):
        view = view_of(hands, same_number=True, seven_zero=True)
        actions = [action for action in allowed(observe(view)) if action >= len(ACTIONS)]
        return {SEVERAL[action - len(ACTIONS)]: move(action, view) for action in actions}

    assert several(["r5 g5 b5 y1", "b1"]) == {
        Play("g5"): Play("r5", also=("b5", "g5")),
        Play("b5"): Play("r5", also=("g5", "b5")),
    }
    assert several(["r7 g7 y1", "b1", "b2"]) == {
        Play("g7", None, seat): Play("r7", None, seat, ("g7",)) for seat in (1, 2)
    }
    assert several(["r7 g7", "b1", "b2"]) == {Play("g7"): Play("r7", also=("g7",))}


def test_an_empty_seat_at_a_live_table_is_not_counted():
    evening = Evening(*PEOPLE, seven_zero=True).send("Ben", c.Leave())
    view = read_view(evening.deal(["b1 b2", "", "r7 y1 y2", "g2"], lead=2).view("Cy"))
    assert observe(view)["observation"][112:116].tolist() == [3, 1, 2, 0]
    assert [move(action, view) for action in allowed(observe(view))] == [
        *(Play("r7", None, 3), Play("r7", None, 0), Draw())
    ]


@pytest.mark.parametrize("action", [ACTIONS.index(Keep()), -1, 500, None, "draw"])
def test_an_action_outside_the_mask_is_refused_with_those_that_are_in_it(action):
    with pytest.raises(Refusal, match=r"not in the action mask. The mask allows \[72\]"):
        move(action, view_of(["g1", "b1"]))


def test_a_view_with_no_seat_or_no_cards_is_refused():
    evening = Evening("Ana", "Ben").join("Cy", watch=True)
    for name, code in (("Ana", "not_playing"), ("Cy", "not_seated")):
        with positions.refused(code):
            observe(read_view(evening.view(name)))


def play_out(training, policy):
    """Give how many actions were taken, and how the episode ended for each agent."""
    training.reset(seed=1)
    steps, ends = 0, {}
    for agent in training.agent_iter(5000):
        seen, reward, ended, truncated, _ = training.last()
        if ended or truncated:
            ends[agent] = (reward, ended, truncated)
        steps += not ends
        training.step(None if ends else policy(seen))
    return steps, sorted(ends.values())


def test_a_policy_that_never_plays_a_card_is_truncated_with_no_reward():
    training = env()
    for _ in range(2):
        assert play_out(training, lambda seen: allowed(seen)[-1]) == (1000, [(0, False, True)] * 2)


def test_a_round_that_is_won_on_the_last_step_is_not_truncated():
    steps, ends = play_out(env(max_steps=None), lambda seen: allowed(seen)[0])
    assert ends == [(-1, True, False), (1, True, False)]
    assert play_out(env(max_steps=steps), lambda seen: allowed(seen)[0]) == (steps, ends)


def test_the_table_is_drawn_as_text(capsys):
    training = env(render_mode="ansi")
    training.reset()
    training.unwrapped.game = Game._from_round(positions.Game(["r5 W", "b1"]).round)
    assert training.render() == "top card r3, colour r, pile 104\n> player_0: r5 W\n  player_1: b1"
    assert not capsys.readouterr().out
    training = env(render_mode="human")
    training.reset()
    training.step(ACTIONS.index(Draw()))
    assert capsys.readouterr().out.count("top card") == 2


@pytest.mark.parametrize("setting", [{"max_steps": 0}, {"render_mode": "rgb_array"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        env(**setting)


def test_unseeded_copies_as_a_vector_wrapper_makes_them_deal_different_rounds():
    copies = [pickle.loads(saved) for saved in [pickle.dumps(env())] * 2]
    for copy in copies:
        copy.reset()
    assert len({copy.unwrapped.game.view(0).commitment for copy in copies}) == 2


def test_observe_and_move_need_no_pettingzoo():
    script = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from four_colors import Game
from four_colors.pettingzoo import env, move, observe
game = Game(seed=1)
game.apply(move(observe(game.view(0))["action_mask"].argmax(), game.view(0)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
