"""This script prints the steps a second of `Game`, and of RLCard's `uno` if that is installed.

The two take turns at random two-player rounds. The script imports nothing else of ours, so that it
can run on any release.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from random import Random
from time import process_time
from typing import Any

from four_colors import Game


def our_round(rng: Random) -> int:
    game, steps = Game(seed=rng.getrandbits(32)), 0
    while not game.over:
        game.view(game.turn)
        game.apply(rng.choice(game.moves()))
        steps += 1
    return steps


def their_round(env: Any, rng: Random) -> int:
    (state, _), steps = env.reset(), 0
    while not env.is_over():
        state, _ = env.step(rng.choice(list(state["legal_actions"])))
        steps += 1
    return steps


def main(each_seconds: float) -> None:
    sides: list[Callable[[Random], int]] = [our_round]
    if find_spec("rlcard"):
        sides.append(partial(their_round, import_module("rlcard").make("uno", config={"seed": 1})))
    rng, steps, seconds = Random(1), [0] * len(sides), [0.0] * len(sides)
    while min(seconds) < each_seconds:
        side, began = seconds.index(min(seconds)), process_time()
        steps[side] += sides[side](rng)
        seconds[side] += process_time() - began
    print(*(count / time for count, time in zip(steps, seconds, strict=True)))


if __name__ == "__main__":
    main(float(sys.argv[1]))
