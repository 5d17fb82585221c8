"""Steps a second of random two-player play: `Game` beside RLCard's `uno`, taking turns.

pip install --target FOLDER rlcard
PYTHONPATH=FOLDER python -m tools.game_speed
"""

import sys
from importlib import import_module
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


def their_round(rng: Random, env: Any) -> int:
    (state, _), steps = env.reset(), 0
    while not env.is_over():
        state, _ = env.step(rng.choice(list(state["legal_actions"])))
        steps += 1
    return steps


def main() -> None:
    try:
        env = import_module("rlcard").make("uno", config={"seed": 1})
    except ImportError as error:
        sys.exit(f"{error}\n{__doc__}")
    rng, steps, seconds = Random(1), [0, 0], [0.0, 0.0]
    while min(seconds) < 1:
        side, began = int(seconds[1] < seconds[0]), process_time()
        steps[side] += their_round(rng, env) if side else our_round(rng)
        seconds[side] += process_time() - began
    ours, theirs = steps[0] / seconds[0], steps[1] / seconds[1]
    print(f"Game {ours:,.0f}, RLCard {theirs:,.0f} steps a second: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
