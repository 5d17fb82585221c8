"""What has just happened, for animation, sound and screen readers. The view never needs them."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.sight import Public

Why: TypeAlias = Literal["left", "away", "removed", "replaced"]


class _Event(Struct, frozen=True, omit_defaults=True):
    pass


class Dealt(_Event, tag="dealt", frozen=True):
    lead: int


class Reshuffled(_Event, tag="reshuffled", frozen=True):
    pass


class Sat(_Event, tag="sat", frozen=True):
    seat: int


class Left(_Event, tag="left", frozen=True):
    seat: int
    name: str
    why: Why


class StoodIn(_Event, tag="stood_in", frozen=True):
    seat: int


class Said(_Event, tag="said", frozen=True):
    seat: int
    text: str


class Reacted(_Event, tag="reacted", frozen=True):
    seat: int
    text: str


class Forgot(_Event, tag="forgot", frozen=True):
    """A call was not made. Only replays tell of it: at the table it is for players to notice."""

    seat: int


Event: TypeAlias = Public | Dealt | Reshuffled | Sat | Left | StoodIn | Said | Reacted | Forgot
