"""What each node tells the operator's page, and the sum of it all."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from heapq import nlargest
from typing import Final

import msgspec
from msgspec import Struct

from protocol.messages import Overview
from protocol.operator import Complaint, Person, Place, Sample
from server.club.state import Club
from server.process import metrics
from server.rooms.guest import Guest
from server.rooms.node import Node
from server.store.base import Store
from server.store.errors import StoreDown
from server.table.state import Table

SAMPLE_SECONDS = 3.0
_PLACES_A_NODE: Final = 100


class _Places(Struct):
    node: str
    at: int
    places: list[Place]


async def keep_posting(node: Node, guests: Collection[Guest]) -> None:
    store, before = node.store, metrics.totals()
    while True:
        await asyncio.sleep(SAMPLE_SECONDS)
        totals = metrics.totals()
        moves, timed, seconds, errors = (now - was for now, was in zip(totals, before, strict=True))
        delay_ms = round(1000 * seconds / timed, 2) if timed else 0
        sample = Sample(
            store.node,
            store.now(),
            len(guests),
            moves / SAMPLE_SECONDS,
            delay_ms,
            round(errors),
            store.health.cause,
        )
        rooms = (room for room in node.rooms.values() if room.state and not room.state.closed)
        busiest = nlargest(_PLACES_A_NODE, rooms, key=lambda room: len(room.audience.guests))
        places = _Places(
            store.node,
            store.now(),
            [place(room.code, room.state) for room in busiest if room.state],
        )
        before = totals
        with suppress(StoreDown):
            await store.records.desk.post("samples", msgspec.json.encode(sample))
            await store.records.desk.post("places", msgspec.json.encode(places))


def place(code: str, state: Table | Club) -> Place:
    if isinstance(state, Club):
        here = (Person(who.player, who.name) for who in state.members.values() if who.nodes)
        return Place("club", state.code, state.title, tuple(here))
    people = (Person(who.player, who.name) for who in state.everyone if who.player)
    kind = "open table" if state.open else "club's table" if state.tie else "table"
    return Place(
        kind, code, f"round {state.match.rounds}" if state.in_match else "no match", tuple(people)
    )


async def overview(store: Store) -> Overview:
    desk, now = store.records.desk, store.now()
    try:
        posted = [msgspec.json.decode(body, type=_Places) for _, body in await desk.posts("places")]
        latest = {one.node: one.places for one in posted if now - one.at < 3000 * SAMPLE_SECONDS}
        return Overview(
            now,
            tuple({one.code: one for places in latest.values() for one in places}.values()),
            tuple(
                msgspec.json.decode(body, type=Sample) for _, body in await desk.posts("samples")
            ),
            tuple(
                msgspec.json.decode(body, type=Complaint)
                for _, body in reversed(await desk.posts("reports"))
            ),
            tuple(await desk.board()),
            tuple(await desk.banned()),
            store.health.cause,
        )
    except StoreDown as error:
        return Overview(now, (), (), (), (), (), str(error))
