"""Counting finished rounds.

The entry that ends a round leaves its record in the outbox. One transaction counts the round and
takes the record out, so it counts once, whichever node tries and whichever dies. The share of a
player whose record cannot be read goes back into the outbox, as a round of its own.
"""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Final

from msgspec import structs

from server.features.players import earnings
from server.features.players.record import PlayerRecord
from server.formats.document import Change
from server.game.club.summary import ClubSummary
from server.game.table.record import OUTBOX, Outcome, RoundRecord, StoredReplay
from server.store import site
from server.store.documents import Documents, Transaction
from server.store.errors import StoreDown
from server.store.set_aside import WAITING, Unreadable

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
        with suppress(StoreDown, Unreadable):  # the records wait, for the store or the season
            for _, latest in await self._documents.highest(OUTBOX, 1):
                async with self._counting:
                    while await self._documents.transact(partial(self._count_some, latest)):
                        pass

    async def _count_some(self, up_to: int, transaction: Transaction) -> bool:
        """Say if more may be waiting."""
        waiting = await self._documents.next_in(RoundRecord, OUTBOX, _AT_ONCE, up_to)
        rounds = await transaction.get_all(RoundRecord, list(waiting))
        if not rounds:
            return False
        ids = list({own.player for round in rounds.values() for own in round.outcomes})
        players = await transaction.get_all(PlayerRecord, ids)
        season = await site.season(self._documents)
        for id, round in rounds.items():
            transaction.delete(RoundRecord, id)
            if round.replay and round.replay.file:
                transaction.put(id, round.replay)
            for own in round.outcomes:
                if transaction.is_unreadable(PlayerRecord, own.player):
                    held = f"{round.id}:{own.player}"
                    transaction.put(held, _share_of(round, own))
                    self._documents.aside.add(RoundRecord.kind, held, WAITING)
                else:
                    player = players.get(own.player) or PlayerRecord(round.at, round.source)
                    players[own.player] = earnings.after(player, round, own, season)
        for id, player in players.items():
            transaction.put(id, player)
        return len(waiting) == _AT_ONCE


def _share_of(round: RoundRecord, own: Outcome) -> RoundRecord:
    """It names nobody else, so their erasures need not find it. Of the replay it keeps the date."""
    replay = round.replay and StoredReplay(b"", round.replay.until)
    return structs.replace(round, outcomes=(own,), replay=replay)


async def find_replay(documents: Documents, id: str, now: int) -> StoredReplay | None:
    """It opens even before its round has been counted."""
    round = await documents.get(RoundRecord, id)
    replay = round.replay if round else await documents.get(StoredReplay, id)
    kept = replay and (replay.until > now or await documents.lowest(ClubSummary.listing(id), 1))
    return replay if kept else None
