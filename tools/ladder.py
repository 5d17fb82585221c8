"""Measure how often simulated players win each step of the ladder, in percent.

python -m tools.ladder [ROUNDS]

Each player plays so many rounds of each step. Together, all but `random` are the panel.
"""

import sys
from math import sqrt
from typing import Final

from server.game.table.ladder import LADDER, MOST_STARS
from tools.ladder_players import PANEL, RANDOM, Player, attempt, stars

ROUNDS: Final = 100


def stars_won(place: int, player: Player, rounds: int, first_luck: int = 0) -> list[int]:
    return [stars(attempt(place, player, first_luck + luck)) for luck in range(rounds)]


def by_the_panel(place: int, rounds: int) -> list[list[int]]:
    """Give the stars of each round, for each of the panel. No two share their luck."""
    return [stars_won(place, one, rounds, n * rounds) for n, one in enumerate(PANEL.values())]


def share(rounds: list[int], least_stars: int = 1) -> float:
    return sum(won >= least_stars for won in rounds) / len(rounds)


def main(rounds: int) -> None:
    columns = ("step", "random", *PANEL, "panel", "three stars")
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for place, step in enumerate(LADDER, 1):
        each = by_the_panel(place, rounds)
        panel = [won for one in each for won in one]
        rate = share(panel)
        margin = 1.96 * sqrt(rate * (1 - rate) / len(panel))
        cells = [f"{100 * share(one):.0f}" for one in (stars_won(place, RANDOM, rounds), *each)]
        cells += f"{100 * rate:.0f} ± {100 * margin:.0f}", f"{100 * share(panel, MOST_STARS):.0f}"
        print(f"| {place}. `{step.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
