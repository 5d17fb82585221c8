"""When the tunnel goes, so do the friends who came through it. Their games wait for them."""

from contextlib import suppress
from typing import Final

from engine.refusal import Refusal
from server.formats.document import share_of
from server.formats.entries import UnreadableLog
from server.game.table import presence
from server.game.table.kind import TableKind
from server.game.table.summary import TableSummary
from server.rooms.node import Node
from server.store.errors import StoreDown

_MOST_TABLES: Final = 100  # a tunnel carries 200 sockets at most
_RECENT_MS: Final = 3_600_000


async def interrupt_games(node: Node, kind: TableKind) -> None:
    """Have every recent table wait for those who were cut off.

    Tables are found in the store too, because one whose sockets have all closed is not open.
    """
    codes = {code for code, room in node.rooms.items() if room.kind is kind}
    with suppress(StoreDown):
        latest = await node.store.documents.top(
            TableSummary, share_of(TableSummary.pool()), _MOST_TABLES
        )
        since = node.store.now() - _RECENT_MS
        codes |= {code for code, table in latest.items() if table.used > since}
    for code in codes:
        with suppress(Refusal, StoreDown, UnreadableLog), node.visit(kind, code) as room:
            await room.submit(presence.interrupt)
