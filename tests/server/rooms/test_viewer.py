import asyncio

import pytest
import uvloop

from protocol.messages import Pong
from server.app import running
from server.settings import Settings
from tests.support.sockets import Lobby


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run])
async def test_a_message_just_after_the_clients_close_is_dropped(run):
    async def scene():
        settings = Settings(host="127.0.0.1", port=0, store="memory")
        async with running(settings) as service, Lobby(service.port, service) as lobby:
            ana = await lobby.create()
            (viewer,) = lobby.room.audience.viewers
            viewer.socket.data_received(b"\x88\x80\0\0\0\0")
            viewer.send(Pong(0))
            assert [frame async for frame in ana.socket] == []

    await asyncio.to_thread(run, scene())
