"""The house rules that a table can choose. The defaults are the Classic game."""

from typing import Literal

from msgspec import Struct

from engine.refusal import Refusal


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    target: int = 250
    starting_hand: int = 7
    turn_seconds: int = 25
    last_call: Literal["auto", "off"] = "auto"

    def check(self) -> None:
        if not 0 <= self.target <= 1000:
            raise Refusal("bad_rule", "target must be from 0 to 1000.")
        if not 3 <= self.starting_hand <= 15:
            raise Refusal("bad_rule", "starting_hand must be from 3 to 15.")
        if self.turn_seconds and not 5 <= self.turn_seconds <= 300:
            raise Refusal("bad_rule", "turn_seconds must be from 5 to 300, or 0 for no clock.")
