"""Whole matches for the learner, and its reward for each round."""

from typing import Any, NamedTuple

import numpy as np

from engine.bots.hard import kinds
from tools.training import game as g
from tools.training.compiling import Floats, Ints, compiled, lean
from tools.training.game import Game
from tools.training.odds import MOST_POINTS, odds
from tools.training.players import ITSELF, RANDOM, Notes, simple, weigh

_MOST_ROWS_A_ROUND = 20_000
_MOST_MOVES = 1000


class Pay(NamedTuple):
    for_the_round: float  # the share of the reward that is for going out, whatever the points
    draw_cost: float  # for each draw by choice; without it, tuning finds hoarding


class Tally(NamedTuple):
    wins: Ints  # by side (the learner's, or another), and by points won
    counts: Ints  # rounds, cards played or drawn, matches, matches won


@compiled
def play_matches(
    seed: int, plans: Ints, rounds: int, net: Any, notes: Notes, racing: Floats, pay: Pay
) -> Tally:
    """A row of `plans` has a match's players, rules and target, and a style for each seat."""
    np.random.seed(seed)
    notes.used[:] = 0
    tally = Tally(np.zeros((2, MOST_POINTS + 1), np.int64), np.zeros(4, np.int64))
    for plan in plans:
        players, rules, needs = plan[0], plan[1], np.full(4, plan[2])
        sides = 2 if rules & g.TEAMS else players
        while tally.counts[0] < rounds and notes.used[0] + _MOST_ROWS_A_ROUND < len(notes.choices):
            game, start = g.deal(players, rules, needs), notes.used[1]
            while game.seen.held[:players].all() and game.state[g.MOVES] < _MOST_MOVES:
                _move(game, plan[3:], net, notes, pay.draw_cost)
            out, points = np.argmin(game.seen.held[:players]), 0
            for seat in range(players):
                for card in g.hand_of(game, seat):
                    points += kinds.points_of(card) * g.opposed(game, int(out), seat)
            winner = int(out % sides)
            if notes.used[1] > start:
                gain = _gain(racing, needs, sides, winner, points, 35 * players)
                share = pay.for_the_round
                notes.reward[notes.used[1] - 1] += share * (winner == 0) + (1 - share) * gain
                notes.last[notes.used[1] - 1] = 1
            tally.wins[min(winner, 1), min(points, MOST_POINTS)] += 1
            tally.counts[0] += 1
            tally.counts[1] += game.state[g.MOVES]
            if points >= needs[winner]:
                tally.counts[2] += 1
                tally.counts[3] += winner == 0
                break
            needs[winner::sides] -= points
    return tally


@lean
def _gain(racing: Floats, needs: Ints, sides: int, winner: int, points: int, usual: int) -> float:
    """From 0 for a usual loss to 1 for a usual win, so that rounds at every score weigh alike."""
    lost = 0.0
    for side in range(1, sides):
        lost += odds(racing, needs, sides, side, usual) / (sides - 1)
    stake = odds(racing, needs, sides, 0, usual) - lost
    return max(-2.0, min(3.0, (odds(racing, needs, sides, winner, points) - lost) / (stake + 0.01)))


@lean
def _move(game: Game, styles: Ints, net: Any, notes: Notes, draw_cost: float) -> None:
    seat, top = game.state[g.TURN], g.top(game)
    if game.state[g.RULES] & g.JUMP_IN and top < kinds.WILD:
        for other in range(game.state[g.PLAYERS]):
            if g.opposed(game, seat, other) and _jumps_in(game, other, styles[other]):
                g.play(game, other, top, 0, g.swap_with(game, other))
                return
    open, card, hue, style = g.playable(game), -1, 0, styles[seat]
    if open:
        card, hue = weigh(game, open, net, notes) if style == ITSELF else simple(game, style, open)
    if card < 0:
        if open and seat == 0:
            notes.reward[notes.used[1] - 1] -= draw_cost
        g.draw_or_keep(game)
        return
    anyone = g.after(game, seat, 1 + np.random.randint(game.state[g.PLAYERS] - 1))
    g.play(game, seat, card, hue, anyone if style == RANDOM else g.swap_with(game, seat))


@lean
def _jumps_in(game: Game, seat: int, style: int) -> bool:
    top = g.top(game)
    for card in g.hand_of(game, seat):
        if card == top:
            wanted = style != ITSELF or g.cards_saved(game, seat, card) >= 0
            return wanted and np.random.random() < 0.5
    return False
