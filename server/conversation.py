"""One socket from start to end: read a command, route it, answer a refusal."""

import logging
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import Error, MoveCode, Pong
from server import codes
from server.guest import Guest
from server.node import Node
from server.room import Room
from server.store.base import OutcomeUnknown, StoreDown
from server.table import commands, moving
from server.table.log import UnreadableLog

logger = logging.getLogger("four_colors")


class Conversation:
    __slots__ = ("guest", "node", "room")

    def __init__(self, node: Node, guest: Guest) -> None:
        self.node = node
        self.guest = guest
        self.room: Room | None = None

    async def run(self) -> None:
        try:
            with suppress(ConnectionClosed):
                while True:
                    frame = await self.guest.socket.recv(decode=False)
                    if not self.guest.closing:
                        await self._answer(frame)
        finally:
            if self.room:
                await self.room.part(self.guest)

    async def _answer(self, frame: bytes) -> None:
        guest = self.guest
        try:
            await self._obey(c.decode(frame))
        except Refusal as refusal:
            guest.send(Error(refusal.code, refusal.message))
        except OutcomeUnknown:
            guest.close(CloseCode.TRY_AGAIN_LATER, "join again to see if that was saved")
        except StoreDown as error:
            logger.warning("store failed", extra={"cause": str(error)})
            guest.send(Error("store_down", "The server cannot save just now. Try again shortly."))
        except UnreadableLog as error:
            logger.error("table unreadable", extra={"cause": str(error)})
            guest.send(
                Error("unreadable", "This table's saved game cannot be read by this server.")
            )
        except Exception:
            logger.exception("command failed")
            guest.close(CloseCode.INTERNAL_ERROR)

    async def _obey(self, command: c.Command) -> None:
        guest, room = self.guest, self.room
        if isinstance(command, c.Ping):
            guest.send(Pong(self.node.store.now()))
        elif isinstance(command, (c.Create, c.Join)):
            await self._enter(command)
        elif not room:
            raise Refusal("not_joined", "Create or join a table first.")
        elif isinstance(command, c.MoveSeat):
            code = codes.new_code(codes.MOVE_CODE_LENGTH)
            await room.submit(lambda draft: moving.offer(draft, guest.player, codes.hashed(code)))
            guest.send(MoveCode(code, self.node.store.now() + self.node.house.timing.move_code))
        else:
            await room.submit(lambda draft: commands.obey(draft, guest.player, command))

    async def _enter(self, command: c.Create | c.Join) -> None:
        guest = self.guest
        if self.room:
            raise Refusal("already_joined", "This socket is already at a table.")
        guest.token = codes.token_for(command.token)
        guest.player = codes.hashed(guest.token)
        if isinstance(command, c.Create):
            self.room = await self.node.create(guest, command)
        else:
            self.room = await self.node.join(guest, command)
