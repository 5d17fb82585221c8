"""Search for a deal that suits a step of the ladder, and print its row for `ladder.py`.

python -m tools.ladder_search [STEP[:FIRST_DEAL] ...]

Deals are tried in order, and the cheapest checks come first, so a search can be repeated.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle, islice
from math import sqrt
from typing import Final

from engine.round import deal_cards
from protocol.solo import Goal
from server.game.table import goals, ladder
from server.game.table.ladder import LADDER, SEAT
from server.game.table.state import Table
from tools.ladder_lessons import LESSONS
from tools.ladder_players import CAREFUL, HINTS, PANEL, RANDOM, attempt, first_card_scripts, stars

FIRST_HARD_STEP: Final = 3

_MOST_STEPS_A_SEAT: Final = 20  # in the hints' win, so that a try is short
_PANEL_ROUNDS: Final = 150
_RANDOM_ROUNDS: Final = 50
_MOST_RANDOM_WINS: Final = 0.25
_MOST_ROUNDS_WITH_THE_GOAL: Final = 1 / 3
_FIRST_LUCK: Final = 1_000_000  # so that `tools.ladder` measures with rounds that chose nothing


class UnsuitableError(Exception):
    """A deal has failed the check that this names."""


def _require(holds: object, check: str) -> None:
    if not holds:
        raise UnsuitableError(check)


def goal_for(place: int, deal: int) -> Goal:
    """Give the goal that this deal would have at this place, or raise `UnsuitableError`."""
    step = LADDER[place - 1]
    lesson, seats = LESSONS[step.name], tuple(range(1 + len(step.bots)))
    hands = deal_cards(step.rules, seats, SEAT, ladder.seed_of(step, deal)).hands
    _require(lesson.promising(hands), "cards")
    if lesson.by_step:
        opening = attempt(place, HINTS, deal=deal, most_steps=lesson.by_step).round
        _require(opening and lesson.comes_up(opening), "comes up early")
    hinted = attempt(place, HINTS, deal=deal, most_steps=_MOST_STEPS_A_SEAT * len(seats))
    _require(stars(hinted), "hints win")
    _require(hinted.round and lesson.comes_up(hinted.round), "comes up")
    _require(not lesson.without or not stars(attempt(place, lesson.without, deal=deal)), "decides")
    if place >= FIRST_HARD_STEP:
        scripts = first_card_scripts(place)
        _require(not any(stars(attempt(place, one, deal=deal)) for one in scripts), "first card")
    figures = _figures([hinted, *(attempt(place, one, deal=deal) for one in CAREFUL[1:])])
    goal = Goal(step.goal.kind, (min if step.goal.kind == "turns" else max)(figures))
    if goal.kind == "points":
        goal = Goal(goal.kind, goal.number // 10 * 10)
    _require(goal.number >= lesson.least_goal, "goal")
    others = [HINTS._replace(thinking_ms=0)] if step.rules.jump_in else []
    others += [] if step.name == "catch" else [HINTS._replace(catches=0)]
    _require(all(stars(attempt(place, one, deal=deal)) for one in others), "any timing")
    _measure(place, deal, goal)
    return goal


def _measure(place: int, deal: int, goal: Goal) -> None:
    """Check what random play wins, what the panel wins, and how few of its rounds meet the goal."""
    least, most = (percent / 100 for percent in LESSONS[LADDER[place - 1].name].wins)
    lucks = count(_FIRST_LUCK)
    panel = (attempt(place, one, next(lucks), deal) for one in cycle(PANEL.values()))
    careless = (attempt(place, RANDOM, luck, deal) for luck in lucks)
    if place >= FIRST_HARD_STEP:
        _play_while_likely(
            islice(careless, _RANDOM_ROUNDS // 4), 0, 2 * _MOST_RANDOM_WINS, "random"
        )
    figures = _figures(_play_while_likely(islice(panel, _PANEL_ROUNDS), least, most, "panel"))
    met = sum(goals.is_met(goal, figure) for figure in figures)
    _require(met <= _PANEL_ROUNDS * _MOST_ROUNDS_WITH_THE_GOAL, "skill")
    if place >= FIRST_HARD_STEP:
        _play_while_likely(islice(careless, _RANDOM_ROUNDS), 0, _MOST_RANDOM_WINS, "random")


def _play_while_likely(
    rounds: Iterator[Table], least: float, most: float, check: str
) -> list[Table]:
    """Require a share of wins between the bounds, and give up as soon as that looks unlikely."""
    played, wins = [], 0
    for table in rounds:
        played.append(table)
        wins += bool(stars(table))
        doubt = 1.5 / sqrt(len(played))  # three standard errors, at most
        _require(least - doubt <= wins / len(played) <= most + doubt, check)
    _require(least <= wins / len(played) <= most, check)
    return played


def _figures(tables: list[Table]) -> list[int]:
    """Give what each win achieved towards the goal."""
    results = (table.result for table in tables if table.result)
    return [result.reached for result in results if result.reached is not None]


def search(place: int, first: int = 0) -> tuple[int, Goal, Counter[str]]:
    """Give the first suitable deal, its goal, and how many deals each check turned down."""
    failed, deal = Counter[str](), first
    while True:
        try:
            return deal, goal_for(place, deal), failed
        except UnsuitableError as error:
            failed[str(error)] += 1
        deal += 1


if __name__ == "__main__":
    for wanted in sys.argv[1:] or map(str, range(1, len(LADDER) + 1)):
        place, *first = map(int, wanted.split(":"))
        deal, goal, failed = search(place, *first)
        row = f'"{LADDER[place - 1].name}": ({deal}, "{goal.kind}", {goal.number}),'
        print(row, " #", dict(failed), flush=True)
