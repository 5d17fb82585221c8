"""This takes a rename, a ban or an erasure to every place that names the player.

Every step can be repeated, and the record stays marked until the last. So any node finishes what
another began.
"""

import asyncio
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final
from weakref import WeakValueDictionary

import msgspec
from msgspec import structs

from engine.refusal import Refusal
from server.features.players import places, reports, subscriptions
from server.features.players.record import PlayerRecord
from server.features.players.results import Results
from server.formats.entries import UnreadableLog
from server.game.club.kind import LOG_PREFIX
from server.game.roster import changes
from server.game.roster.identity import ANONYMOUS, Identity, Out
from server.game.table.record import StoredReplay
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.rooms.room import Room
from server.store import meter
from server.store.documents import Transaction
from server.store.set_aside import Unreadable

_AT_ONCE: Final = 10


class Updates:
    """This finishes a marked player's changes, for the command that made them or for the worker."""

    def __init__(
        self,
        node: Node,
        tables: Kind[Any, Any],
        clubs: Kind[Any, Any],
        settle_club: Callable[[Room[Any, Any]], Awaitable[None]],
        results: Results,
    ) -> None:
        self._node, self._documents, self._results = node, node.store.documents, results
        self._tables, self._clubs, self._settle_club = tables, clubs, settle_club
        self._busy = WeakValueDictionary[tuple[str, Out | None, int], asyncio.Lock]()

    async def finish(self, player: str, *, unless_begun: bool = False) -> bool:
        """Take the player's changes to all their places. Callers who come together share the work.

        The answer is no if a part must wait for something that is set aside. A ban, an erasure or
        a new token does not queue behind a rename, which its own address may be slowing.
        """
        try:
            if not (record := await self._documents.get(PlayerRecord, player)):
                return True
            busy = self._busy.setdefault((player, record.out, record.generation), asyncio.Lock())
            if unless_begun and busy.locked():
                return True
            async with busy:
                return await self._finish(player)
        except Unreadable:
            return False

    async def _finish(self, player: str) -> bool:
        done = None
        # If the record has changed meanwhile, this may have overwritten something newer.
        while record := await self._documents.get(PlayerRecord, player):
            if (who := record.identity(player)) == done or not (done or record.changes):
                break
            # A round that could not be counted may hold a replay that names them.
            if not await self._update(who) or (record.erased and self._results.failed):
                return False
            await self._documents.transact(partial(_mark_done, player, record.changes))
            done = structs.replace(who, aliases=frozenset())
        return True

    async def _update(self, who: Identity) -> bool:
        """Do all that can be done, and say if that was everything: some may be unreadable.

        A club may seat them at a new table while this runs, so it looks until none is new.
        """
        seen: set[str] = set()
        whole = True
        while codes := await places.logs_naming(self._documents, who.player, who.aliases) - seen:
            for code in sorted(codes, key=lambda code: (code.startswith(LOG_PREFIX), code)):
                try:
                    await self._update_log(code, who)
                except UnreadableLog:
                    whole = False
            seen |= codes
        if who.out != "erased":
            return whole
        await self._results.count()  # so that every replay that names them is in its index
        for key in (who.player, *sorted(who.aliases)):
            while await self._documents.transact(partial(self._anonymise_replays, key)):
                pass
            whole &= not await self._documents.lowest(StoredReplay.naming(key), 1)
        await reports.anonymise(self._documents, who)
        try:
            await subscriptions.forget(self._documents, who.player)
        except Unreadable:
            whole = False
        await self._node.store.purge()
        return whole and not self._documents.aside.ids(reports.StoredReport.kind)

    async def _update_log(self, code: str, who: Identity) -> None:
        kind = self._clubs if code.startswith(LOG_PREFIX) else self._tables
        await asyncio.sleep(0)  # other tables go on between places, even with no limits
        await meter.pace()
        with suppress(Refusal), self._node.visit(kind, code) as room:
            await room.submit(lambda draft: kind.follow_player(draft, who))
            if kind is self._clubs:
                await self._settle_club(room)
            await room.submit(lambda draft: changes.follow_in_history(draft, who))

    async def _anonymise_replays(self, key: str, transaction: Transaction) -> bool:
        await asyncio.sleep(0)
        await meter.pace()
        ids = list(await self._documents.next_in(StoredReplay, StoredReplay.naming(key), _AT_ONCE))
        for id, stored in (await transaction.get_all(StoredReplay, ids)).items():
            if (seat := stored.seats.get(key)) is not None:
                file = msgspec.json.decode(zlib.decompress(stored.file))  # of any version
                file["players"][seat] = {"name": ANONYMOUS, "score": file["players"][seat]["score"]}
                seats = {other: at for other, at in stored.seats.items() if at != seat}
                packed = zlib.compress(msgspec.json.encode(file), 1)
                transaction.put(id, structs.replace(stored, file=packed, seats=seats))
        return bool(ids)


async def _mark_done(player: str, changes: int, transaction: Transaction) -> None:
    """Take the mark off a record, unless it has been changed again meanwhile."""
    record = await transaction.get(PlayerRecord, player)
    if record and record.changes == changes:
        transaction.put(player, record.but(changes=0, aliases=frozenset()))
