import doctest
from random import Random

import pytest

import four_colors
from engine.rules import PRESETS
from four_colors import Game, Refusal, Rules, moves
from protocol import commands as c
from tests.support import positions
from tests.support.tables import Evening, view_of

OF_THE_ROUND = (
    "you hand playable swaps can drawn shown top color turn next direction pile penalty suspect"
    " companions"
)


@pytest.mark.parametrize("module", [four_colors, four_colors.game])
def test_the_help_is_true(module):
    failed, tried = doctest.testmod(module, extraglobs=vars(four_colors))
    assert tried
    assert not failed


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(same_number=True, seven_zero=True)])
def test_views_and_events_are_a_live_seats(rules):
    rng = Random(1)
    live = Evening(*"ABCD", **{name: getattr(rules, name) for name in rules.__struct_fields__})
    live.send("A", c.Start())
    game, events = Game._from_round(live.table.round), list(live.events)
    while not game.over:
        move, who, step = game.suggest("normal"), "ABCD"[game.turn], live.table.step
        assert move in game.moves()
        if rng.random() < 0.3:  # wholly random rounds last thousands of moves
            move = rng.choice(game.moves())
        game.apply(move)
        if isinstance(move, moves.Play):
            live.send(who, c.Play(step, move.card, move.color, move.target, True, move.also))
        else:
            live.send(who, getattr(c, type(move).__name__)(step))
        events += live.events
        assert game.events == events
        for seat, name in enumerate("ABCD"):
            ours, theirs = game.view(seat), view_of(live.table, name, live.context)
            for field in OF_THE_ROUND.split():
                assert getattr(ours, field) == getattr(theirs, field)
            for field in ("cards", "score", "called", "catchable", "team"):
                assert getattr(ours.seats["0"], field) == getattr(theirs.seats["0"], field)
    assert game.points == theirs.result.points


def test_neither_a_copy_nor_a_refusal_changes_a_game():
    game, fresh = Game(seed=1), Game(seed=1)
    game.copy().apply(moves.Draw())
    for bad in (moves.Keep(), moves.Play("x"), moves.Play("r7", also=None), "draw"):
        with pytest.raises(Refusal):
            game.apply(bad)
    assert (game.view(0), game.events) == (fresh.view(0), fresh.events)


def test_the_moves_hold_each_choice_of_companions_and_of_the_top_card_once():
    position = positions.Game(["r5 g5 g5 b5 y1", "b1"], same_number=True)
    game = Game._from_round(position.round)
    plays = [move for move in game.moves() if isinstance(move, moves.Play)]
    assert sorted(" ".join(play.also) for play in plays) == [
        *("", "b5", "b5 g5", "g5", "g5 b5", "g5 b5 g5", "g5 g5", "g5 g5 b5")
    ]
    game.apply(moves.Play("r5", also=["b5", "g5", "g5"]))
    assert (game.view(0).hand, game.view(0).top) == (("y1",), "g5")
