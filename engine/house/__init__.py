"""The house rules, one to a module. `rule.py` lists the moments at which they can act."""

from functools import lru_cache
from typing import Final

from engine.house import finish_on, jump_in, seven_zero, stacking, wild_four
from engine.house.rule import Hooks
from engine.rules import Rules

# Each sees what those before it have made of the cards that fit.
_ALL: Final = tuple(module.RULE for module in (stacking, wild_four, seven_zero, jump_in, finish_on))


@lru_cache(maxsize=1024)
def in_force(rules: Rules) -> Hooks:
    """The hooks of all the house rules that are on, gathered by moment."""
    chosen = [rule for rule in _ALL if rule.in_force(rules)]
    return Hooks(
        **{
            moment: tuple(hook for rule in chosen for hook in getattr(rule, moment))
            for moment in Hooks.__struct_fields__
        }
    )
