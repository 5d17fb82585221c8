"""This measures how much of the store one source takes up, so that no address can fill the disk."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

import msgspec

from server.features.players.record import (
    ERASED,
    ESTABLISHED,
    NEWCOMERS,
    OFF_THE_BOARD,
    PlayerRecord,
)
from server.features.players.subscriptions import SUBSCRIBERS, Subscriptions
from server.features.upkeep.trimming import drop_lowest
from server.formats.document import Change, Document, LogSummary, share_of
from server.game.club.summary import ClubSummary
from server.game.table.record import REPLAYS, StoredReplay
from server.game.table.summary import TableSummary
from server.store import meter
from server.store.base import Store

# Reports and device codes are left out: few of the first are kept, and the second last minutes.
POOLS: Final[dict[str, type[Document]]] = {
    TableSummary.pool(): TableSummary,
    ClubSummary.pool(): ClubSummary,
    SUBSCRIBERS: Subscriptions,
    **dict.fromkeys((NEWCOMERS, ESTABLISHED, OFF_THE_BOARD, ERASED), PlayerRecord),
}
_ROW_BYTES: Final = 128  # for the keys of an entry or a document


async def weigh(store: Store, source: str, bound: int, turn: Callable[[], Awaitable[None]]) -> int:
    """Give the bytes that this source has stored, awaiting `turn` between small steps.

    Ordinary play leaves replays without end, so the oldest of those that fill more than half of
    `bound` are dropped first. Nothing else is ever deleted to make room.
    """

    async def weight_of(type: type[Document], index: str) -> int:
        total = 0
        async for ids in store.documents.walk(index):
            await turn()
            for id, body in zip(ids, await store.documents.read(type.kind, ids), strict=True):
                total += _document_size(type, id, body) if body else 0
                if issubclass(type, LogSummary):
                    await turn()
                    total += sum(_ROW_BYTES + len(entry) for entry in await store.read(id))
        return total

    documents, oldest_first = store.documents, share_of(REPLAYS, source)
    replays = await weight_of(StoredReplay, oldest_first)
    if replays > bound // 2 and (count := await documents.size(REPLAYS, source)):
        kept = count * (bound // 2) // replays
        while (excess := await documents.size(REPLAYS, source) - kept) > 0:
            await turn()
            if not await drop_lowest(documents, StoredReplay, oldest_first, excess):
                break
        replays = await weight_of(StoredReplay, oldest_first)
    return replays + sum([await weight_of(POOLS[pool], share_of(pool, source)) for pool in POOLS])


def _document_size(type: type[Document], id: str, body: bytes) -> int:
    indexes: dict[str, int] = {}
    with suppress(msgspec.DecodeError, UnicodeError):  # one that is unreadable still takes room
        indexes = msgspec.msgpack.decode(body, type=type).indexes()
    return _ROW_BYTES + meter.stored_size(Change(type.kind, id, body, indexes))
