"""Does memory stay level while sockets come and go?

python -m tools.churn [MINUTES]

Ten tables a second are opened against bots. Their players leave, close the socket, or are cut
off, in equal shares. The default is an hour.
"""

import asyncio
import socket
import struct
import sys
import tempfile
from itertools import count
from time import monotonic

from websockets.asyncio.client import connect

from server.process import runtime
from tools.processes import Node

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


async def main(minutes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Node(f"{folder}/t.db", *FLAGS) as node, asyncio.TaskGroup() as visits:
            began, numbers = monotonic(), count()
            for minute in range(1, minutes + 1):
                while monotonic() < began + 60 * minute:
                    visits.create_task(visit(node.port, number := next(numbers)))
                    await asyncio.sleep(1 / TABLES_A_SECOND)
                full = node.output.count("collected all garbage")
                print(
                    f"{minute} min, {number} sockets: {node.memory_mib:.1f} MiB, "
                    f"{full} full collections",
                    flush=True,
                )


if __name__ == "__main__":
    runtime.run(main(int(sys.argv[1]) if sys.argv[1:] else 60))
