"""The house rules that a table can choose. The defaults are the Classic game."""

from itertools import combinations as pairs
from itertools import product
from random import Random
from typing import Any, Final, Literal, get_args

from msgspec import Struct, structs

from engine.refusal import Refusal

# The lowest and highest value of each number, and whether 0 turns it off.
RANGES: Final = {
    "target": (0, 1000, False),
    "starting_hand": (3, 15, False),
    "turn_seconds": (5, 300, True),
    "call_penalty": (1, 8, False),
    "match_seconds": (5, 7200, True),
}

# Rules that mean nothing unless another is on.
NEEDS: Final = {"cross_stacking": "stacking"}

_FEWEST_MIXES: Final = 96


class Rules(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """The house rules of a table. The defaults are the Classic game."""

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
    teams: bool = False
    cross_stacking: bool = False
    must_play: bool = False
    finish_on: Literal["any", "number"] = "any"
    call_penalty: int = 2
    first_card: Literal["number", "any"] = "number"
    match_seconds: int = 0
    same_number: bool = False

    def check(self) -> None:
        for name, (low, high, can_be_off) in RANGES.items():
            value = getattr(self, name)
            if not (low <= value <= high or (can_be_off and value == 0)):
                off = ", or 0 for none" if can_be_off else ""
                raise Refusal("bad_rule", f"{name} must be from {low} to {high}{off}.")
        for name, needed in NEEDS.items():
            if getattr(self, name) and not getattr(self, needed):
                raise Refusal("bad_rule", f"{name} works only with {needed} on.")


PRESETS: Final = {
    "classic": Rules(),
    "quick": Rules(target=0, stacking=True, play_drawn=False),
    "friendly": Rules(draw_until_playable=True, last_call="off", turn_seconds=0),
    "strict": Rules(wild_four="challenge", last_call="catch"),
    "party": Rules(stacking=True, seven_zero=True, jump_in=True),
    "teams": Rules(teams=True),
    "official": Rules(target=500, wild_four="challenge", last_call="catch", first_card="any"),
}


def combinations() -> list[dict[str, Any]]:
    """Seeded mixes of the rules that are not numbers, in which every pair that can meet does."""
    choices = {
        field.name: get_args(field.type) or (False, True)
        for field in structs.fields(Rules)
        if field.name not in RANGES
    }
    settings = [[(name, value) for value in values] for name, values in choices.items()]
    unmet = {pair for two in pairs(settings, 2) for pair in product(*two)}
    refused = {((needed, False), (name, True)) for name, needed in NEEDS.items()}
    unmet -= refused
    rng, mixes = Random(0), list[dict[str, Any]]()
    while unmet or len(mixes) < _FEWEST_MIXES:
        mix = [rng.choice(values) for values in settings]
        if refused.isdisjoint(met := set(pairs(mix, 2))):
            unmet -= met
            mixes.append(dict(mix))
    return mixes
