"""`must_play`: no drawing, and no keeping a drawn card, while a card can be played."""

from engine.house.rule import HouseRule

RULE = HouseRule(
    in_force=lambda rules: rules.must_play,
    forces_a_play=lambda round: not round.penalty,  # a penalty may always be taken
)
