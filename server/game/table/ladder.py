"""The ladder, from its easiest step to its hardest. `tools.ladder` measures them."""

from typing import Any, Final

from engine.bots import Level
from engine.rules import Rules
from protocol.solo import LadderStep


def _step(name: str, *bots: Level, **rules: Any) -> LadderStep:
    return LadderStep(name, bots, Rules(target=0, turn_seconds=0, **rules))


LADDER: Final = (
    _step("first_cards", "easy", last_call="off"),
    _step("call", "normal"),
    _step("stacking", "normal", stacking=True),
    _step("reverse", "easy", "easy"),
    _step("teams", "normal", "normal", "hard", teams=True),
    _step("challenge", "easy", "normal", wild_four="challenge"),
    _step("seven_zero", "easy", "normal", seven_zero=True),
    _step("catch", "hard", last_call="catch"),
    _step("jump_in", "easy", "normal", "normal", jump_in=True),
    _step("finish_on", "hard", "hard", finish_on="number"),
    _step("party", "normal", "normal", "hard", stacking=True, seven_zero=True, jump_in=True),
    _step("masters", "hard", "hard", "hard"),
)
