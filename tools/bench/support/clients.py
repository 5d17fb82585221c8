"""These are the people who use a server while it is measured."""

import asyncio
from base64 import urlsafe_b64encode
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Final
from urllib.request import ProxyHandler, Request, build_opener

import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from websockets.asyncio.client import connect

from four_colors import Client, Rules
from server.features.replays.commands import LONGEST
from tools.bench.support.figures import milliseconds

ONE_ROUND: Final = Rules(target=0, turn_seconds=0)
_OPENER: Final = build_opener(ProxyHandler({}))

Pair = tuple[Client, Client]


def token(number: int) -> str:
    return f"{number:032}"


def person(number: int) -> dict[str, object]:
    """Give the fields with which one of the players of `stock.add_players` comes in."""
    return {"name": f"Player {number}", "token": token(number)}


def push_keys() -> dict[str, str]:
    key = ec.generate_private_key(ec.SECP256R1()).public_key()
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return {"p256dh": urlsafe_b64encode(point).decode(), "auth": "A" * 22}


async def get(url: str, token: str = "") -> bytes:
    def fetch() -> bytes:
        with _OPENER.open(Request(url, headers={"X-Token": token} if token else {})) as reply:
            return bytes(reply.read())

    return await asyncio.to_thread(fetch)


async def ask(url: str, *commands: dict[str, object]) -> dict[str, Any]:
    """Send commands on a new socket, and give the first answer once all have been obeyed."""
    answers: list[dict[str, Any]] = []
    async with connect(f"ws{url.removeprefix('http')}ws", proxy=None) as socket:
        for command in (*commands, {"type": "ping"}):
            await socket.send(msgspec.json.encode(command), text=True)
        while not answers or answers[-1]["type"] != "pong":
            answers.append(msgspec.json.decode(await socket.recv()))
            assert answers[-1]["type"] != "error", answers[-1]
    return answers[0]


@asynccontextmanager
async def dealt_pair(url: str) -> AsyncIterator[Pair]:
    async with Client(url, "A", rules=ONE_ROUND) as a, Client(a.link, "B") as b:
        await a.start()
        await b.until(lambda seen: seen.step)
        yield a, b


async def move(pair: Pair, *, may_win: bool = False) -> None:
    """Make one move, and wait until both players have seen it."""
    view = pair[0].view
    mover = pair[view.turn or 0]
    if mover.view.playable and (may_win or len(mover.view.hand) > 1):
        await mover.play(mover.view.playable[0], "g")
    else:
        await mover.draw()
    for player in pair:
        await player.until(lambda seen: seen.step > view.step)


async def play_until(pair: Pair, step: int) -> None:
    while pair[0].view.step < step:
        await move(pair)


async def move_times(pair: Pair, going_on: Callable[[], bool], pause: float = 0) -> list[float]:
    """Time moves, in milliseconds, for as long as something else goes on. There is at least one."""
    times: list[float] = []
    while not times or going_on():
        times.append(await milliseconds(move(pair)))
        await asyncio.sleep(pause)
    return times


async def long_replay(url: str, moves: int) -> str:
    """Play a round of at least so many moves, and give its replay's id."""
    while True:  # a round that ran too long has none
        async with dealt_pair(url) as pair:
            await play_until(pair, moves)
            while not (result := pair[0].view.result):
                await move(pair, may_win=True)
        if result.replay:
            return result.replay


async def long_replay_file(url: str, moves: int) -> tuple[str, str]:
    """Give the id and the text of such a replay, which is short enough for `show_replay`."""
    while True:
        id = await long_replay(url, moves)
        if len(text := (await get(f"{url}api/replay?id={id}")).decode()) <= LONGEST:
            return id, text
