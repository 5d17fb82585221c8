"""The chance of winning a match from a score, which is what the learner is paid in.

Let each side win rounds at random moments, at its own rate. The order of wins is as in a real
match, but the sides are now independent: the match goes to whoever first reaches the target.
"""

import numpy as np

from tools.training.compiling import Floats, Ints, lean

MOST_POINTS = 500
_MOMENTS = np.linspace(0, 1, 96) ** 2 * 80  # in rounds
_MOST_WINS = 80


def still_racing(wins: Ints, rounds: int) -> Floats:
    """By points needed and moment: that a side has not yet finished. `wins` is by points won."""
    spread, total = wins / wins.sum(), np.eye(1, MOST_POINTS + 1)[0]
    expected = _MOMENTS * wins.sum() / rounds
    racing, exactly = np.zeros((MOST_POINTS + 1, len(_MOMENTS))), np.exp(-expected)
    racing[0] = exactly  # with a target of 0, any win ends the match
    for count in range(_MOST_WINS):
        racing[1:] += np.outer(total.cumsum()[:-1], exactly)
        total = np.convolve(total, spread)[: MOST_POINTS + 1]
        exactly = exactly * expected / (count + 1)
    return racing.astype(np.float32)


@lean
def odds(racing: Floats, needs: Ints, sides: int, winner: int, points: int) -> float:
    """For side 0, once `winner` has scored. `racing` is for side 0, and then for any other."""
    if points >= needs[winner]:
        return 1.0 * (winner == 0)
    mine, chance, rest_before = racing[0, needs[0] - points * (winner == 0)], 0.0, 1.0
    for moment in range(1, len(mine)):
        rest = 1.0
        for side in range(1, sides):
            rest *= racing[1, needs[side] - points * (winner == side), moment]
        chance += (mine[moment - 1] - mine[moment]) * (rest + rest_before) / 2
        rest_before = rest
    return chance
