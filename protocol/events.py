"""What has just happened, for animation, sound and screen readers. The view never needs them."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from engine import facts as round_facts
from engine.cards import Cards
from engine.round import Round
from engine.sight import PUBLIC, Public

Why: TypeAlias = Literal["left", "away", "removed", "replaced"]


class _Event(Struct, frozen=True, omit_defaults=True):
    pass


class Dealt(_Event, tag="dealt", frozen=True):
    lead: int
    cards: Cards = ()  # turned up, with the top one last; none, if early events are forgotten


class Reshuffled(_Event, tag="reshuffled", frozen=True):
    pass


class Sat(_Event, tag="sat", frozen=True):
    seat: int


class Left(_Event, tag="left", frozen=True):
    seat: int
    name: str
    why: Why
    waits: bool = False  # they stay at the table, and wait for another seat


class StoodIn(_Event, tag="stood_in", frozen=True):
    seat: int


class Forgot(_Event, tag="forgot", frozen=True):
    """A call was not made. Only replays tell of it: at the table it is for players to notice."""

    seat: int


Event: TypeAlias = Public | Dealt | Reshuffled | Sat | Left | StoodIn | Forgot


def events_so_far(round: Round) -> list[Event]:
    cards = () if round.history_cut else round.deal.discards
    return [Dealt(round.deal.lead, cards), *round_events(round.history)]


def round_events(facts: Iterable[round_facts.Fact]) -> list[Event]:
    told: list[Event] = []
    for fact in facts:
        if type(fact) in PUBLIC:
            told.append(fact)  # type: ignore[arg-type]
        elif type(fact) is round_facts.Reshuffled:
            told.append(Reshuffled())
    return told
