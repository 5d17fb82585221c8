"""How long moves take at 2,500 tables on SQLite: alone, and beside the server's heaviest jobs.

python -m tools.waits [SOURCE]

With SOURCE, a folder that holds another version, that version is measured first, alone. The
server runs on core 0, and all else on core 1. It needs Linux.
"""

import asyncio
import os
import sys
import tempfile
from base64 import urlsafe_b64encode
from collections.abc import Awaitable
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from server.cli.load.driver import Load
from server.formats.document import EVERYONE
from server.game.table.record import REPLAYS, StoredReplay
from server.process import runtime
from server.settings import Settings
from server.store import share_store
from tools import board_speed
from tools.capacity import PACE, seated
from tools.player_speed import ask
from tools.processes import FOUR_COLORS, Node

TABLES = 2500
SECONDS = 70  # the server sweeps once a minute
BESIDE_SECONDS = 25
EXPIRED_REPLAYS = 20_000
CLUBS, MEMBERS = 5, 200
FLAGS = ("--push-hosts", "127.0.0.1", "--max-replays", 10 * EXPIRED_REPLAYS)


async def under_its_own_load(store: Path, source: Path | None) -> None:
    async with Node(store, "--unlimited", "--log-level", "warning", cwd=source) as node:
        os.sched_setaffinity(node.process.pid, {0})
        flags = f"load {node.url} --tables {TABLES} --pace {PACE} --seconds {SECONDS} --json"
        load = await asyncio.create_subprocess_exec(
            *FOUR_COLORS, *flags.split(), cwd=source, stdout=asyncio.subprocess.PIPE
        )
        print(f"{source or 'this version'}: {(await load.communicate())[0].decode()}", flush=True)


async def measure(name: str, load: Load, seconds: float, job: Awaitable[str] | None = None) -> None:
    doing = asyncio.ensure_future(job or asyncio.sleep(0, ""))
    report = await load.play(PACE, seconds)
    times = ", ".join(f"{cut} {ms:.1f}" for cut, ms in report.latency_ms.items())
    done = doing.result() if doing.done() else f"{await doing}, which outlasted this"
    print(f"{name}: {times} ms; {report.moves} moves, errors {report.errors}; {done}", flush=True)


async def back_up(store: Path) -> str:
    copy = store.with_name("copy.db")
    command = (*FOUR_COLORS, "backup", str(copy), "--store", str(store))
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.DEVNULL)
    os.sched_setaffinity(process.pid, {0, 1})
    assert await process.wait() == 0
    return f"{copy.stat().st_size / 1e6:.0f} MB copied"


async def ask_for_the_last_rank(node: Node) -> str:
    request = f"GET /api/leaderboard HTTP/1.0\r\nX-Token: {board_speed.token(0)}\r\n\r\n"
    for _ in range(20):
        reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
        writer.write(request.encode())
        assert b'"rank":10' in await reader.read()
        writer.close()
        await asyncio.sleep(1)
    return "20 requests"


class PushService:
    def __init__(self) -> None:
        self.pushes, self.all_came = 0, asyncio.Event()

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.partition(b"Content-Length: ")[2].split()[0]))
        writer.write(b"HTTP/1.1 201 Created\r\n\r\n")
        writer.close()
        self.pushes += 1
        if self.pushes == CLUBS * (MEMBERS - 1):
            self.all_came.set()


async def subscribed_club(url: str, number: int, port: int) -> dict[str, object]:
    """Gives the command with which its host joins."""
    key = ec.generate_private_key(ec.SECP256R1()).public_key()
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    keys = {"p256dh": urlsafe_b64encode(point).decode(), "auth": "A" * 22}
    host, *others = (
        {"name": f"Player {n}", "token": board_speed.token(n)}
        for n in range(number * MEMBERS, (number + 1) * MEMBERS)
    )
    club = await ask(url, {"type": "create_club", "title": "Club", **host})
    join = {"type": "join_club", "club": club["club"]}
    for who in others:
        to = {"token": who["token"], "endpoint": f"http://127.0.0.1:{port}/{who['token']}"}
        await ask(url, join | who, {"type": "subscribe_push", **to, **keys})
    return join | host


async def nudge(url: str, hosts: list[dict[str, object]], service: PushService) -> str:
    await asyncio.gather(*(ask(url, host, {"type": "nudge"}) for host in hosts))
    await asyncio.wait_for(service.all_came.wait(), 120)
    return f"{service.pushes} pushes"


async def beside_a_sweep(load: Load, path: Path) -> None:
    store = await share_store(Settings(store=str(path)))
    before, until = await store.documents.size(REPLAYS, EVERYONE), store.now() + 15_000
    for start in range(0, EXPIRED_REPLAYS, 200):
        some = (StoredReplay(os.urandom(2000), until).saved_as(str(start + n)) for n in range(200))
        await store.documents.write(*some)
        await asyncio.sleep(0.02)  # the server needs the lock too

    async def swept() -> str:
        async with asyncio.timeout(300):
            while await store.documents.lowest(f"{REPLAYS}@{EVERYONE}", 1, until):  # noqa: ASYNC110
                await asyncio.sleep(1)
        return f"{EXPIRED_REPLAYS} replays deleted, beside {before} that stay"

    await measure("a sweep", load, 2 * SECONDS, swept())
    await store.close()


async def main(source: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number, version in enumerate([source, None] if source else [None]):
            await under_its_own_load(Path(folder, f"{number}.db"), version)
        store, service = Path(folder, "t.db"), PushService()
        await board_speed.fill(str(store))
        async with (
            await asyncio.start_server(service.answer, "127.0.0.1", 0) as listener,
            seated(store, TABLES, *FLAGS) as (load, (node,), _),
        ):
            await measure("with 100,000 players", load, SECONDS)
            await measure("a back-up", load, BESIDE_SECONDS, back_up(store))
            await measure("the leaderboard", load, BESIDE_SECONDS, ask_for_the_last_rank(node))
            port = listener.sockets[0].getsockname()[1]
            hosts = [await subscribed_club(node.url, number, port) for number in range(CLUBS)]
            await measure("pushes", load, BESIDE_SECONDS, nudge(node.url, hosts, service))
            await beside_a_sweep(load, store)


if __name__ == "__main__":
    runtime.raise_open_file_limit()
    os.sched_setaffinity(0, {1})
    runtime.run(main(Path(sys.argv[1]) if sys.argv[1:] else None))
