"""Which open table a stranger should sit at."""

import asyncio
from typing import ClassVar, Final

from server import codes
from server.features.players.record import PlayerRecord
from server.formats.document import Document
from server.game.table.summary import TableSummary
from server.store.documents import Documents, Transaction

_ID: Final = "filling"


class Filling(Document, frozen=True):
    """The open table to which strangers are being sent."""

    kind: ClassVar[str] = "matchmaking"
    code: str
    since: int
    sent: tuple[str, ...] = ()  # players


class Matchmaking:
    def __init__(self, documents: Documents, wait_ms: int) -> None:
        self._documents, self._wait = documents, wait_ms
        self._one_at_a_time = asyncio.Lock()  # or a crowd would keep undoing each other's work

    async def place(self, player: str, source: str, refused: str, now: int) -> tuple[str, bool]:
        """The open table that this player was last sent to, unless that has `refused` them.

        Otherwise the one that is filling, or a new one. Also says whether it may not exist yet.
        """

        async def work(transaction: Transaction) -> tuple[str, int]:
            record = await transaction.get(PlayerRecord, player)
            record = record or PlayerRecord(now, source, uncharged=True)
            if record.open_table and record.open_table[0] != refused:
                return record.open_table
            table = await transaction.get(Filling, _ID)
            taken = await self._still_coming(table) if table else ()
            if not table or table.code == refused or len(taken) >= 4 or too_old(table.since):
                table, taken = Filling(codes.new_code(), now), ()
            transaction.put(_ID, Filling(table.code, table.since, (*taken, player)))
            transaction.put(player, record.but(open_table=(table.code, table.since)))
            return table.code, table.since

        def too_old(since: int) -> bool:
            return abs(now - since) >= self._wait

        async with self._one_at_a_time:
            code, since = await self._documents.transact(work)
        return code, not too_old(since)

    async def _still_coming(self, table: Filling) -> tuple[str, ...]:
        """Whoever has left the lobby, or has closed their page, frees their place."""
        summary = (await self._documents.get_all(TableSummary, [table.code])).get(table.code)
        if not summary or summary.round:
            return table.sent
        here = {who.player for who in summary.people if who.nodes}
        gone = {*summary.named, *(who.player for who in summary.people)} - here
        return tuple(player for player in table.sent if player not in gone)
