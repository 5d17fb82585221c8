"""`finish_on`: the last card must be a number."""

from engine.cards import is_number
from engine.house.rule import HouseRule

RULE = HouseRule(
    in_force=lambda rules: rules.finish_on == "number",
    may_go_out_on=[is_number],
)
