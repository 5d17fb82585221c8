"""This drops what is over a pool's bound. Whoever fills a pool loses their own first."""

import asyncio
from typing import Final

from server.formats.document import EVERYONE, Document, share_of
from server.store.documents import ANY_SCORE, Documents, Transaction

_AT_ONCE: Final = 25
_FAIR_SHARES: Final = 100  # a source that holds no more than one of these is not filling it


async def trim(documents: Documents, type: type[Document], pool: str, bound: int) -> int:
    """Delete documents until the pool is within its bound, and give how many went."""
    count = 0
    while (excess := await documents.size(pool, EVERYONE) - bound) > 0:
        source, spare = await _who_loses(documents, pool, max(1, bound // _FAIR_SHARES))
        gone = await drop_lowest(documents, type, share_of(pool, source), min(excess, spare))
        if not gone:
            break
        count += gone
    return count


async def expire(documents: Documents, type: type[Document], index: str, now: int) -> None:
    """Delete every document whose score in this index, which is a time, has passed."""
    while await drop_lowest(documents, type, index, _AT_ONCE, now):
        pass


async def drop_lowest(
    documents: Documents, type: type[Document], index: str, count: int, up_to: int = ANY_SCORE
) -> int:
    """Delete a batch from the bottom of an index, and give how many went.

    One that has just been used again, or has changed pools, stays.
    """

    async def work(transaction: Transaction) -> int:
        scores = await documents.next_in(type, index, min(count, _AT_ONCE), up_to)
        found = await transaction.get_all(type, list(scores))
        unchanged = [id for id, one in found.items() if one.indexes().get(index) == scores[id]]
        for id in unchanged:
            transaction.delete(type, id)
        return len(unchanged)

    await asyncio.sleep(0)  # tables in play go on between batches
    return await documents.transact(work)


async def _who_loses(documents: Documents, pool: str, fair: int) -> tuple[str, int]:
    """Give the source that should lose documents next, and how many before another should."""
    shares = [share for share in await documents.largest_shares(pool, 2) if share[1] > fair]
    if not shares:
        return EVERYONE, _AT_ONCE
    (first, most), (second, fewer) = shares[0], shares[1] if shares[1:] else ("", fair)
    if most > fewer:
        return first, most - fewer
    newest = {s: await documents.highest(share_of(pool, s), 1) for s in (first, second)}
    return max(newest, key=lambda source: [score for _, score in newest[source]]), 1
