"""This bounds how many tables or clubs there are. One that is in use never goes for another."""

from contextlib import suppress
from typing import Any, Final

from engine.refusal import Refusal
from server.formats.document import EVERYONE, share_of
from server.formats.entries import UnreadableLog
from server.game.roster.draft import Draft
from server.rooms.kind import Kind
from server.rooms.node import Node
from server.store import meter

_SHARES: Final = 10  # an address may hold one of these
_LOOKED_AT: Final = 32


class Capacity:
    """This is the bound on one kind of log, for the whole server and for each source."""

    def __init__(self, node: Node, kind: Kind[Any, Any], bound: int, least_share: int) -> None:
        self._node, self._kind, self._documents = node, kind, node.store.documents
        self._bound, self._share = bound, max(bound // _SHARES, least_share)
        self._all, self._blank = kind.summary.pool(), kind.summary.pool(blank=True)

    async def require(self, source: str, wanted: int = 1) -> None:
        """Make room, at the cost of those that can give way, or refuse."""
        size, name = self._documents.size, self._kind.name
        over = await size(self._all, source) + wanted - self._share
        within_share = await self._close_blank(source, over)
        over = await size(self._all, EVERYONE) + wanted - self._bound
        loser = await self._most_blank(source) if over > 0 and within_share else source
        if not await self._close_blank(loser, over):
            raise Refusal("server_full", f"This server has as many {name}s as it can hold.")
        if not within_share:
            message = f"Your network has as many {name}s open as one network may."
            raise Refusal(f"too_many_{name}s", message)

    async def _most_blank(self, asker: str) -> str:
        """Give the source that should lose a blank log: the asker, unless another has more."""
        own = await self._documents.size(self._all, asker)
        largest = await self._documents.largest_shares(self._blank, 1)
        if not largest:
            return EVERYONE
        return largest[0][0] if largest[0][1] > own else asker

    async def _close_blank(self, source: str, count: int) -> bool:
        """Close this many of a source's blank logs, and say whether there were enough."""

        def close(draft: Draft[Any]) -> None:
            if not draft.state.can_give_way(draft.now):
                raise Refusal("in_use", "Someone has come.")
            self._kind.close(draft)

        if count <= 0:
            return True
        index = share_of(self._blank, source)
        for code, _ in await self._documents.lowest(index, count + _LOOKED_AT):
            await meter.pace()
            with suppress(Refusal, UnreadableLog), self._node.visit(self._kind, code) as room:
                await room.submit(close)
                if not (count := count - 1):
                    return True
        return False
