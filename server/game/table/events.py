"""The events that everyone at a table is told. A fact that is not named here is never sent."""

from collections.abc import Sequence

from protocol import events
from protocol.events import round_events
from server.game.table import facts as f
from server.game.table.state import Table


def public_events(table: Table, facts: Sequence[object]) -> tuple[events.Event, ...]:
    told: list[events.Event] = []
    for fact in facts:
        if type(fact) is f.Acted:
            told += round_events(fact.facts)
        elif type(fact) is f.Dealt:
            deal = fact.deal
            told += (events.Dealt(deal.lead, deal.discards), *round_events(deal.opening))
        elif type(fact) is f.Sat:
            told.append(events.Sat(fact.seat))
        elif type(fact) is f.Left and not _takes_another_place(fact.who, facts):
            why = "left" if fact.why == "banned" or fact.why == "erased" else fact.why
            waits = why == "replaced" and fact.who in table.roster.people
            told.append(events.Left(fact.seat, table.shown(fact.who).name, why, waits))
        elif type(fact) is f.StandIn and fact.on:
            told.append(events.StoodIn(fact.seat))
    return tuple(told)


def _takes_another_place(id: str, facts: Sequence[object]) -> bool:
    """Say whether someone gave up a seat for the one that is really theirs, and so has not left."""
    return any(type(fact) is f.PlaceMoved and fact.new == id for fact in facts)
