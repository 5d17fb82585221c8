"""This chooses the open table at which a stranger should sit."""

import asyncio
from typing import ClassVar, Final

from server import codes
from server.features.players.record import PlayerRecord
from server.formats.document import Document
from server.game.table.summary import TableSummary
from server.store.documents import Documents, Transaction

_ID: Final = "filling"


class Filling(Document, frozen=True):
    """This is the open table to which strangers are being sent."""

    kind: ClassVar[str] = "matchmaking"
    code: str
    since: int
    sent: tuple[str, ...] = ()  # players


class Matchmaking:
    """This sends strangers to one table, on every node, until it is full or has waited enough."""

    def __init__(self, documents: Documents, wait_ms: int) -> None:
        self._documents, self._wait = documents, wait_ms
        self._one_at_a_time = asyncio.Lock()  # or a crowd would keep undoing each other's work

    async def place(self, player: str, source: str, refused: str, now: int) -> tuple[str, bool]:
        """Give the code of a table for this player, and say whether it may not exist yet.

        That is the one that they were last sent to, unless it has `refused` them. Otherwise it is
        the one that is filling, or a new one.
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
        """List those who were sent to a table, less any who have left it or closed their page."""
        summary = (await self._documents.get_all(TableSummary, [table.code])).get(table.code)
        if not summary or summary.round:
            return table.sent
        here = {who.player for who in summary.people if who.nodes}
        gone = {*summary.named, *(who.player for who in summary.people)} - here
        return tuple(player for player in table.sent if player not in gone)
