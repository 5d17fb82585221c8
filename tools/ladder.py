"""How often simulated players win each step of the ladder, with 95% intervals.

python -m tools.ladder [ROUNDS] [PLAYER ...]
"""

import sys
from collections.abc import Sequence
from math import sqrt
from typing import Final

from engine.bots import Level
from protocol.solo import LadderStep
from server.game.table.ladder import LADDER
from tools import solo_play

PLAYERS: Final[dict[str, Level]] = {"newcomer": "easy", "tips": "normal", "hard": "hard"}


def win_rate(step: LadderStep, player: str, rounds: int) -> float:
    person = solo_play.Person(PLAYERS[player])
    wins = sum(solo_play.match(person, step.bots, step.rules, seed).won for seed in range(rounds))
    return wins / rounds


def margin(rate: float, rounds: int) -> float:
    return 1.96 * sqrt(rate * (1 - rate) / rounds)


def main(rounds: int, players: Sequence[str]) -> None:
    print(f"| step | bots | {' | '.join(players)} |\n|---|---|{'---|' * len(players)}")
    for number, step in enumerate(LADDER, 1):
        rates = (win_rate(step, player, rounds) for player in players)
        cells = (f"{100 * rate:.0f} ± {100 * margin(rate, rounds):.0f}" for rate in rates)
        print(f"| {number}. `{step.name}` | {', '.join(step.bots)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2:] or list(PLAYERS))
