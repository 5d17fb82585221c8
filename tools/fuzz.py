"""Send mangled commands and HTTP requests to a server of our own, and see that it only refuses.

python -m tools.fuzz --count 100000 --seed 1
"""

import asyncio
import json
from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from random import Random
from typing import Any, get_args

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from protocol.commands import Command
from tools.processes import Node

VALUES: list[Any] = [
    *(None, True, False, 0, 1, 2, 3, 4, -1, 2**64, 1e308, 0.5, [], {}, [[]], ["easy"] * 5),
    *("", " ", "r7", "W", "W4", "g", "hard", "\x00", "\ud83d", "👍", "\u202e", "x" * 900, "%s{0}'"),
    *({"target": 0}, {"target": -1}, {"last_call": "off"}, {"": 1}, {"starting_hand": 15}),
]
PATHS = ["/", "/ws", "/qr.svg", "/metrics", "/readyz", "/sw.js", "/../..", "*", "//[", "/%ff"]
PATHS += ["/api/rules", "/api/leaderboard", "/api/replay", "/api/replay/views"]
PATHS += ["/tv", "/api/player", "/api/cookie/player", "/api/solo", "/api/calendar", "/api/push"]
PATHS += ["/api/results"]
QUERIES = ["link=http://a/%3Ftable=AEFHK23456", "link=http://[", "link=%ff%00", "table=", "=&&="]
QUERIES += ["by=wins", "by=%00", "period=week", "id=abc", "id=%0d%0a", "id=%ed%a0%80"]
QUERIES += ["day=2027-02-30", "day=%00", "club=%00", "club=AEFHK23456AEFHK2"]
HEADERS = [
    "X-Cookie",
    "Cookie",
    "X-Link",
    "Host",
    "Origin",
    "X-Forwarded-For",
    "X-Forwarded-Host",
    "If-None-Match",
    "X-Token",
    "Accept-Encoding",
]
HEADER_VALUES = [
    "",
    "null",
    "get",
    "set",
    "[",
    "http://[::1",
    "a:b:c",
    "http://a:99999",
    "1.2.3.4, x",
    "é",
    "fe80::1%x",
]
UPGRADE = [
    "Upgrade: websocket",
    "Connection: Upgrade",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
]


def mangled(data: bytes, rng: Random) -> bytes:
    while rng.random() < 0.25:
        at = rng.randrange(len(data) + 1)
        piece = rng.choice([rng.randbytes(2), b"", b"[" * 1500, b'"', b"\r\n", data[:at]])
        data = data[:at] + piece + data[at + rng.randrange(3) :]
    return data


def command(rng: Random, step: int) -> bytes:
    kind = rng.choice(get_args(Command))
    fields = [field.name for field in msgspec.structs.fields(kind) if rng.random() < 0.8]
    message = {
        name: step if name == "step" and rng.random() < 0.8 else rng.choice(VALUES)
        for name in fields
    }
    return mangled(json.dumps({"type": kind.__struct_config__.tag, **message}).encode(), rng)


def request(rng: Random) -> bytes:
    target = f"{rng.choice(PATHS)}?{'&'.join(rng.sample(QUERIES, 2))}"
    lines = [f"{rng.choice(['GET', 'GET', 'HEAD', 'POST'])} {target} HTTP/1.{rng.randrange(2)}"]
    lines += [
        f"{rng.choice(HEADERS)}: {rng.choice(HEADER_VALUES)}" for _ in range(rng.randrange(5))
    ]
    lines += UPGRADE if rng.random() < 0.3 else []
    return mangled("\r\n".join(lines).encode(), rng) + b"\r\n\r\n"


async def fuzz_commands(port: int, rng: Random, count: int) -> Counter[str]:
    answers: Counter[str] = Counter()
    while count:
        async with connect(f"ws://127.0.0.1:{port}/ws", proxy=None, max_queue=None) as socket:
            step = 0
            with suppress(ConnectionClosed):
                if rng.random() < 0.8:
                    bots = ["easy"] * rng.randrange(3)
                    await socket.send(json.dumps({"type": "create", "name": "F", "bots": bots}))
                for _ in range(min(count, 200)):
                    count -= 1
                    await socket.send(command(rng, step), text=True)
                    await socket.send('{"type": "ping"}')
                    while (answer := json.loads(await socket.recv()))["type"] != "pong":
                        step = answer.get("diff", answer.get("view", {})).get("step", step)
                        answers[
                            answer["code"] if answer["type"] == "error" else answer["type"]
                        ] += 1
        answers[f"close {socket.close_code}"] += 1
    return answers


async def fuzz_requests(port: int, rng: Random, count: int) -> Counter[str]:
    statuses: Counter[str] = Counter()
    for _ in range(count):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(request(rng))
        try:
            statuses[(await reader.readline())[9:12].decode() or "closed"] += 1
        except OSError:
            statuses["closed"] += 1
        writer.transport.abort()
    return statuses


async def fuzz(count: int, seed: int) -> tuple[Counter[str], Counter[str]]:
    """Raises if the server logged a traceback, or answered as if it had made a mistake."""
    flags = (
        "--unlimited",
        "--bot-delay",
        0,
        "--trusted-proxies",
        "127.0.0.1",
        "--log-level",
        "error",
    )
    async with Node("memory", *flags) as node, asyncio.timeout(60 + count / 100):
        answers = await fuzz_commands(node.port, Random(seed), count)
        statuses = await fuzz_requests(node.port, Random(seed), count // 4)
    assert not answers["close 1011"]
    assert not statuses["500"]
    return answers, statuses


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument(
        "--count", type=int, default=100_000, help="commands; requests are a quarter"
    )
    parser.add_argument("--seed", type=int, default=1)
    print(json.dumps(asyncio.run(fuzz(**vars(parser.parse_args())))))
