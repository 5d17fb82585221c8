"""Whether memory stays level while sockets come and go.

Ten tables a second are opened against bots. Their players leave, close the socket, or are cut
off, in equal shares.
"""

import asyncio
import socket
import struct
from pathlib import Path
from time import monotonic

from websockets.asyncio.client import connect

from tools.bench.support.figures import Rows
from tools.processes import Node

COLUMNS = ("minutes", "sockets so far", "MiB", "full collections")
READINGS = 6
TABLES_A_SECOND = 10
STAY_SECONDS = 2
# Small bounds, so that the store is soon as large as it gets.
FLAGS = ("--unlimited", "--table-hours", 0.05, "--max-players", 2000, "--log-level", "info")


async def visit(port: int, number: int) -> None:
    url = f"ws://127.0.0.1:{port}/ws"
    async with connect(url, proxy=None, max_queue=None, open_timeout=120) as client:
        await client.send('{"type": "create", "name": "A", "bots": ["easy", "easy", "easy"]}')
        assert '"welcome"' in str(await client.recv())
        await asyncio.sleep(STAY_SECONDS)
        if number % 3 == 0:
            await client.send('{"type": "leave"}')
            await client.wait_closed()
        elif number % 3 == 1:
            raw = client.transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", number % 2, 0))
            client.transport.abort()


async def rows(folder: Path, *, seconds: int = 3600) -> Rows:
    async with Node(folder / "t.db", *FLAGS) as node, asyncio.TaskGroup() as visits:
        began, sockets = monotonic(), 0
        for reading in range(1, READINGS + 1):
            while (elapsed := monotonic() - began) < seconds * reading / READINGS:
                visits.create_task(visit(node.port, sockets))
                sockets += 1
                await asyncio.sleep(1 / TABLES_A_SECOND)
            full = node.output.count("collected all garbage")
            yield f"{elapsed / 60:.0f}", f"{sockets:,}", f"{node.memory_mib:.0f}", full
