"""The house rules, one to a module. `rule.py` lists the moments at which they can act."""

from functools import lru_cache
from typing import Final

from engine.house import finish_on, jump_in, must_play, seven_zero, stacking, wild_four
from engine.house.rule import HouseRule
from engine.rules import Rules

# Each sees what those before it have made of the cards that fit.
_ALL: Final = tuple(
    module.RULE for module in (stacking, wild_four, seven_zero, jump_in, must_play, finish_on)
)


@lru_cache(maxsize=1024)
def in_force(rules: Rules) -> tuple[HouseRule, ...]:
    return tuple(rule for rule in _ALL if rule.in_force(rules))
