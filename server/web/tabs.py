"""One player may have a table or a club open in several tabs, but not in any number."""

from collections.abc import Callable
from typing import Any, Final, cast

from engine.refusal import Refusal
from server.rooms.kind import D
from server.rooms.room import Room
from server.rooms.viewer import Viewer
from server.web.gate import Connection, drop_the_dead

SOCKETS_A_PLAYER: Final = 16


async def admit(room: Room[Any, D], viewer: Viewer, decision: Callable[[D], None]) -> None:
    """Let a socket into a room by this decision, unless its player has too many there."""

    def open_tabs() -> list[Connection]:
        theirs = (other.socket for other in room.audience.viewers if other.player == viewer.player)
        return [cast(Connection, socket) for socket in theirs if not socket.transport.is_closing()]

    def if_there_is_room(draft: D) -> None:
        if len(open_tabs()) >= SOCKETS_A_PLAYER:
            raise Refusal("too_many_sockets", "This is open in too many of your tabs.")
        decision(draft)

    if len(tabs := open_tabs()) >= SOCKETS_A_PLAYER:
        await drop_the_dead(tabs)
    await room.admit(viewer, if_there_is_room)
