"""Counting finished rounds.

The entry that ends a round leaves its record in the outbox. One transaction counts the round and
takes the record out, so it counts once, whichever node tries and whichever dies.
"""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Final

from server import site
from server.club.summary import ClubSummary
from server.documents import Change
from server.players import earnings
from server.players.record import PlayerRecord
from server.store.documents import Documents, Transaction
from server.store.errors import StoreDown
from server.table.record import OUTBOX, RoundRecord, StoredReplay

CHECK_SECONDS: Final = 2  # for the records of a node that died
_AT_ONCE: Final = 10


class Results:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._counting = asyncio.Lock()
        self._waiting = asyncio.Event()

    def notice(self, saved: tuple[Change, ...]) -> None:
        if any(change.kind == RoundRecord.kind for change in saved):
            self._waiting.set()

    async def keep_counting(self) -> None:
        while True:
            await self.count()
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._waiting.wait()
            self._waiting.clear()

    async def count(self) -> None:
        """Whoever reads figures calls this first, so they hold every result that has been shown."""
        with suppress(StoreDown):  # the records wait
            for _, latest in await self._documents.highest(OUTBOX, 1):
                async with self._counting:
                    while await self._documents.transact(partial(self._count_some, latest)):
                        pass

    async def _count_some(self, up_to: int, transaction: Transaction) -> bool:
        """Say if more may be waiting."""
        waiting = await self._documents.lowest(OUTBOX, _AT_ONCE, up_to)
        rounds = await transaction.get_all(RoundRecord, [id for id, _ in waiting])
        ids = list({own.player for round in rounds.values() for own in round.outcomes})
        players = await transaction.get_all(PlayerRecord, ids)
        season = await site.season(self._documents)
        for id, round in rounds.items():
            transaction.delete(RoundRecord, id)
            if round.replay:
                transaction.put(id, round.replay)
            for own in round.outcomes:
                player = players.get(own.player) or PlayerRecord(round.at, round.source)
                players[own.player] = earnings.after(player, round, own, season)
        for id, player in players.items():
            transaction.put(id, player)
        return len(waiting) == _AT_ONCE and bool(rounds)


async def find_replay(documents: Documents, id: str, now: int) -> StoredReplay | None:
    """It opens even before its round has been counted."""
    round = await documents.get(RoundRecord, id)
    replay = round.replay if round else await documents.get(StoredReplay, id)
    kept = replay and (replay.until > now or await documents.lowest(ClubSummary.listing(id), 1))
    return replay if kept else None
