"""The house rules that a table can choose. The defaults are the Classic game."""

from itertools import product
from typing import Any, Final, Literal, get_args

from msgspec import Struct, structs

from engine.refusal import Refusal

# The lowest and highest value of each number, and whether 0 turns it off.
RANGES: Final = {
    "target": (0, 1000, False),
    "starting_hand": (3, 15, False),
    "turn_seconds": (5, 300, True),
}


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    target: int = 250
    starting_hand: int = 7
    turn_seconds: int = 25
    last_call: Literal["auto", "catch", "off"] = "auto"
    stacking: bool = False
    play_drawn: bool = True
    draw_until_playable: bool = False
    wild_four: Literal["free", "strict", "challenge"] = "free"
    seven_zero: bool = False
    jump_in: bool = False

    def check(self) -> None:
        for name, (low, high, can_be_off) in RANGES.items():
            value = getattr(self, name)
            if not (low <= value <= high or (can_be_off and value == 0)):
                off = ", or 0 for none" if can_be_off else ""
                raise Refusal("bad_rule", f"{name} must be from {low} to {high}{off}.")


PRESETS: Final = {
    "classic": Rules(),
    "quick": Rules(target=0, stacking=True, play_drawn=False),
    "friendly": Rules(draw_until_playable=True, last_call="off", turn_seconds=0),
    "strict": Rules(wild_four="challenge", last_call="catch"),
    "party": Rules(stacking=True, seven_zero=True, jump_in=True),
}


def combinations() -> list[dict[str, Any]]:
    """Every way to set the rules that are not numbers. A new rule joins in by itself."""
    choices = {
        field.name: get_args(field.type) or (False, True)
        for field in structs.fields(Rules)
        if field.name not in RANGES
    }
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
