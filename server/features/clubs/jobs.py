"""This job brings a club in step with its tables, whenever either has news for the other."""

from contextlib import suppress

from engine.refusal import Refusal
from server.features.clubs.tables import ClubTables
from server.formats.document import Change
from server.game.club.kind import ClubKind
from server.rooms.node import Node
from server.rooms.worker import Job


class SettleClubs(Job):
    """This job reads a club's mail and opens its tables. An item is the code of a club's log."""

    name = "club's tables"
    check_seconds = 2
    at_once = 1000  # players wait for this, and a club's own lock already orders its work

    def __init__(self, node: Node, clubs: ClubKind, tables: ClubTables) -> None:
        super().__init__()
        self._node, self._clubs, self._tables = node, clubs, tables

    def notice(self, change: Change) -> None:
        # A club can also open tables by itself, when a tournament's next matches are due.
        room = self._node.rooms.get(change.id) if change.kind == self._clubs.name else None
        if room and (club := room.state) and club.unconfirmed and not club.closed:
            self.add(change.id)

    async def check(self) -> list[str]:
        """Give the open clubs that have tables, as a node may have died after sending mail."""
        return [
            code
            for code, room in self._node.rooms.items()
            if room.kind is self._clubs and room.state and room.state.tables
        ]

    async def do(self, code: str) -> None:
        with suppress(Refusal), self._node.visit(self._clubs, code) as room:  # it may be gone
            await self._tables.settle(room)
