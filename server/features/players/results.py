"""This counts finished rounds into their players' records.

The entry that ends a round leaves its record in an index of rounds to count. One transaction counts
the round and takes the record out, so it counts once, whichever node tries and whichever dies. The
share of a player whose record cannot be read goes back to wait, as a round of its own.
"""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Final

from msgspec import structs

from server.features.players import earnings
from server.features.players.record import PlayerRecord
from server.game.club.summary import ClubSummary
from server.game.table.record import OUTBOX, Outcome, RoundRecord, StoredReplay
from server.store import site
from server.store.documents import Documents, Transaction
from server.store.errors import StoreDown
from server.store.set_aside import WAITING, Unreadable

_AT_ONCE: Final = 10


class Results:
    """This counts the rounds that wait, for the worker and for whoever is about to read figures."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._counting = asyncio.Lock()
        self.failed: set[str] = set()  # rounds that met a bug, and wait for `count_alone`

    async def count(self) -> None:
        """Count every round that waits, if the store allows.

        Whoever reads figures calls this first, so that they hold every result that has been shown.
        """
        with suppress(StoreDown):
            await self.count_or_raise()

    async def count_or_raise(self) -> None:
        """Count every round that waits, in batches, and raise `StoreDown` if the store fails."""
        with suppress(Unreadable):  # the rounds wait for the season, which is set aside
            for _, latest in await self._documents.highest(OUTBOX, 1):
                async with self._counting:
                    last: list[str] = []
                    while (batch := await self._next_batch(latest)) and batch != last:
                        await self._count_what_can_be(batch)
                        if len(batch) < _AT_ONCE:
                            break
                        last = batch

    async def count_alone(self, id: str) -> None:
        """Try one round that has failed before, and raise whatever it raises."""
        async with self._counting:
            await self._documents.transact(partial(self._count, [id]))
        self.failed.discard(id)

    async def _next_batch(self, up_to: int) -> list[str]:
        most = _AT_ONCE + len(self.failed)
        waiting = await self._documents.next_in(RoundRecord, OUTBOX, most, up_to)
        return [id for id in waiting if id not in self.failed]

    async def _count_what_can_be(self, batch: list[str]) -> None:
        """Count a batch together, or else one by one. The worker reports those that still fail."""
        try:
            await self._documents.transact(partial(self._count, batch))
        except (StoreDown, Unreadable):
            raise
        except Exception:
            if len(batch) == 1:
                self.failed.update(batch)
                return
            for id in batch:
                await self._count_what_can_be([id])

    async def _count(self, batch: list[str], transaction: Transaction) -> None:
        if not (rounds := await transaction.get_all(RoundRecord, batch)):
            return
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


def _share_of(round: RoundRecord, own: Outcome) -> RoundRecord:
    """Give one player's share of a round, which keeps only the date of its replay.

    It names nobody else, so their erasures need not find it.
    """
    replay = round.replay and StoredReplay(b"", round.replay.until)
    return structs.replace(round, outcomes=(own,), replay=replay)


async def find_replay(documents: Documents, id: str, now: int) -> StoredReplay | None:
    """Give a replay that has not expired, even if its round has yet to be counted."""
    round = await documents.get(RoundRecord, id)
    replay = round.replay if round else await documents.get(StoredReplay, id)
    kept = replay and (replay.until > now or await documents.lowest(ClubSummary.listing(id), 1))
    return replay if kept else None
