"""The ladder, from its easiest step to its hardest, and the stars that a round on it earns.

`tools.ladder_search` chose each step's deal and the number in its goal, and `tools.ladder` measures
them. A change to a step, to the shuffle or to how a bot plays calls for a new search.
"""

from hashlib import sha256
from typing import Any, Final

from msgspec import structs

from engine.bots import Level
from engine.rules import Rules
from protocol.solo import Goal, GoalKind, LadderStep
from protocol.view import Result
from server.game.table import goals
from server.game.table.state import Table

SEAT: Final = 0  # the person's
MOST_STARS: Final = 3

# For each step: the number of its deal, and its goal.
_CHOSEN: Final[dict[str, tuple[int, GoalKind, int]]] = {
    "first_cards": (57, "no_draw", 1),
    "call": (176, "wild_last", 1),
    "stacking": (15266, "lead", 10),
    "reverse": (1456, "turns", 11),
    "teams": (1993, "points", 120),
    "challenge": (7698, "lead", 3),
    "seven_zero": (651, "swap", 4),
    "catch": (1687, "turns", 21),
    "jump_in": (14384, "jumps", 3),
    "finish_on": (234, "turns", 17),
    "party": (2828, "jumps", 2),
    "masters": (32, "lead", 3),
}


def _step(name: str, *bots: Level, **rules: Any) -> LadderStep:
    _, kind, number = _CHOSEN[name]
    return LadderStep(name, bots, Rules(target=0, turn_seconds=0, **rules), Goal(kind, number))


LADDER: Final = (
    _step("first_cards", "easy", last_call="off"),
    _step("call", "normal"),
    _step("stacking", "normal", stacking=True),
    _step("reverse", "easy", "easy"),
    _step("teams", "normal", "normal", "hard", teams=True),
    _step("challenge", "normal", "easy", wild_four="challenge"),
    _step("seven_zero", "easy", "normal", seven_zero=True),
    _step("catch", "easy", "easy", last_call="catch"),
    _step("jump_in", "easy", "normal", "normal", jump_in=True),
    _step("finish_on", "hard", "hard", finish_on="number"),
    _step("party", "normal", "normal", "hard", stacking=True, seven_zero=True, jump_in=True),
    _step("masters", "hard", "hard", "hard"),
)


def seed_of(step: LadderStep, deal: int | None = None) -> str:
    """Give the seed of a step's chosen deal, or of another that a search is trying."""
    return sha256(
        f"{step.name}:{_CHOSEN[step.name][0] if deal is None else deal}".encode()
    ).hexdigest()


def with_stars(table: Table, result: Result) -> Result:
    """Add to a round's result the stars that it earns, if the table is a step of the ladder.

    A win is one star, a win with no help is two, and the goal then makes three. A round that was
    mostly a stand-in's is not the person's win.
    """
    round = table.round
    if not table.challenge or not round:
        return result
    if SEAT not in result.match_winners:
        return structs.replace(result, stars=0)
    if table.hint or table.stand_in_moves[SEAT] or table.hand_moved:
        return structs.replace(result, stars=1)
    if round.history_cut:  # its early facts are gone
        return structs.replace(result, stars=2)
    goal = LADDER[table.challenge - 1].goal
    reached = int(goals.figure(goal.kind, round, SEAT))
    return structs.replace(result, stars=2 + goals.is_met(goal, reached), reached=reached)
