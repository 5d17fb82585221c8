"""Do rude clients, or tables that come and go, cost anyone else time or memory?

python -m tools.neighbours
"""

import asyncio
import json
import multiprocessing
import re
import socket
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

from websockets.frames import Frame, Opcode

from four_colors import Client, Rules
from tools.processes import Node

SECONDS = 15
HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    b"X-Forwarded-For: 192.0.2.1\r\n\r\n"  # only a label, so that it is not the neighbours' address
)


def frame(**message: object) -> bytes:
    return Frame(Opcode.TEXT, json.dumps(message).encode()).serialize(mask=True)


def be_rude(port: int, burst: bytes, pause: float) -> None:
    """Keep sending, never read, and come back whenever cut off."""
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        with suppress(OSError), socket.socket() as raw:
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)  # or it absorbs megabytes
            raw.settimeout(3)
            raw.connect(("127.0.0.1", port))
            raw.sendall(HANDSHAKE)
            raw.recv(1024)
            raw.sendall(frame(type="create", name="Rude"))
            while time.monotonic() < end:
                raw.sendall(burst)
                time.sleep(pause)


def flood(port: int) -> None:
    be_rude(port, frame(type="ping") * 2000, 0)


def never_read(port: int) -> None:
    """Run against --unlimited, so that only the limit on queued bytes can stop it."""
    be_rude(port, frame(type="add_bot", level="x" * 200), 0.0005)


async def move_times(url: str) -> list[float]:
    times: list[float] = []
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        async with Client(url, "A", rules=Rules(target=0)) as a, Client(a.link, "B") as b:
            await a.start()
            await b.until(lambda seen: seen.step)
            while time.monotonic() < end and (view := a.view).turn is not None:
                mover = (a, b)[view.turn]
                playable = mover.view.playable
                started = time.perf_counter()
                await (mover.play(playable[0], "g") if playable else mover.draw())
                for player in (a, b):
                    await player.until(lambda seen: seen.step > view.step)
                times.append((time.perf_counter() - started) * 1000)
                await asyncio.sleep(0.04)
    return times


def cut_off(node: Node) -> list[str]:
    with build_opener(ProxyHandler({})).open(f"{node.url}metrics") as reply:
        return re.findall(r'refusals_total.code="(too_.*)', reply.read().decode())


async def beside(name: str, rudeness: Callable[[int], None] | None, *flags: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Node(f"{folder}/t.db", "--trusted-proxies", "127.0.0.1", *flags) as node:
            before = node.memory_mib
            rude = multiprocessing.get_context("spawn").Process(target=rudeness, args=(node.port,))
            rude.start()
            cuts = statistics.quantiles(await move_times(node.url), n=100)
            memory = f"{before:.1f} to {node.memory_mib:.1f} MiB"
            await asyncio.to_thread(rude.join)
            print(
                f"{name:14} p50 {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms, {memory}, {cut_off(node)}"
            )


async def come_and_go(url: str, tables: int) -> None:
    for number in range(tables):
        async with Client(url, "A") as client:
            await client.start(["easy"] * 3)
            if number % 2:  # half are closed, and half just abandoned
                await client.leave()


async def churn() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Node(f"{folder}/t.db", "--unlimited", "--log-level", "error") as node:
            levels = [node.memory_mib]
            for batch in (6000, 10_000):  # the first fills SQLite's page cache
                await asyncio.gather(*(come_and_go(node.url, batch // 20) for _ in range(20)))
                levels.append(node.memory_mib)
            print(
                "after 0, 6000 and 16000 tables:",
                ", ".join(f"{mib:.1f}" for mib in levels),
                "MiB",
            )


async def main() -> None:
    await beside("alone", None)
    await beside("a flooder", flood)
    await beside("a deaf client", never_read, "--unlimited")
    await churn()


if __name__ == "__main__":
    asyncio.run(main())
