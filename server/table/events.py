"""The events that everyone at a table is told. A fact that is not named here is never sent."""

from collections.abc import Iterable
from typing import cast

from engine import facts as round_facts
from engine.round import Round
from engine.sight import PUBLIC, Public
from protocol import events
from server.table import facts as f


def public_events(facts: Iterable[f.Fact]) -> tuple[events.Event, ...]:
    told: list[events.Event] = []
    for fact in facts:
        if type(fact) is f.Acted:
            told += round_events(fact.facts)
        elif type(fact) is f.Dealt:
            told += (events.Dealt(fact.deal.lead), *round_events(fact.deal.opening))
        elif type(fact) is f.Sat:
            told.append(events.Sat(fact.seat))
        elif type(fact) is f.Left:
            told.append(events.Left(fact.seat, fact.name, fact.why))
        elif type(fact) is f.Said:
            told.append((events.Reacted if fact.reaction else events.Said)(fact.seat, fact.text))
        elif type(fact) is f.StandIn and fact.on:
            told.append(events.StoodIn(fact.seat))
    return tuple(told)


def events_so_far(round: Round) -> list[events.Event]:
    return [events.Dealt(round.deal.lead), *round_events(round.history)]


def round_events(facts: Iterable[round_facts.Fact]) -> list[events.Event]:
    told: list[events.Event] = []
    for fact in facts:
        if type(fact) in PUBLIC:
            told.append(cast(Public, fact))
        elif type(fact) is round_facts.Reshuffled:
            told.append(events.Reshuffled())
    return told
