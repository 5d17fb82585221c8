"""With 100,000 players on SQLite: the home page's data of someone in 20 clubs, and their erasure.

python -m tools.player_speed
"""

import asyncio
import statistics
import sys
import tempfile
import time
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import msgspec
from websockets.asyncio.client import connect

from four_colors import Client, Rules
from server import cli
from server.game.club.kind import LOG_PREFIX
from server.store.sqlite import SqliteStore
from tools.board_speed import fill, token
from tools.neighbours import move
from tools.processes import Node, Process, free_port

CLUBS = 20
MEMBERS = 200
CHAT_LINES = 100
REQUESTS = 100
OPENED = "a club's log was read"


async def ask(url: str, *commands: dict[str, object]) -> dict[str, Any]:
    """The first answer, once all the commands have been obeyed."""
    answers: list[dict[str, Any]] = []
    async with connect(f"ws{url.removeprefix('http')}ws", proxy=None) as socket:
        for command in (*commands, {"type": "ping"}):
            await socket.send(msgspec.json.encode(command), text=True)
        while not answers or answers[-1]["type"] != "pong":
            answers.append(msgspec.json.decode(await socket.recv()))
            assert answers[-1]["type"] != "error", answers[-1]
    return answers[0]


async def fill_club(url: str, number: int) -> None:
    """Player 0 is its host, and has the last word in its chat."""

    def person(n: int) -> dict[str, object]:
        return {"name": f"Player {n}", "token": token(n)}

    say: dict[str, object] = {"type": "say", "text": "Who is in for another match tonight?"}
    club = await ask(url, {"type": "create_club", "title": f"Club {number}", **person(0)})
    for count, n in enumerate([*range(number * MEMBERS + 1, (number + 1) * MEMBERS), 0]):
        chat = [say] if count >= MEMBERS - CHAT_LINES else []
        await ask(url, {"type": "join_club", "club": club["club"], **person(n)}, *chat)


def home_page(url: str) -> tuple[float, dict[str, Any]]:
    opener = build_opener(ProxyHandler({}))
    started = time.perf_counter()
    with opener.open(Request(f"{url}api/player", headers={"X-Token": token(0)})) as reply:
        body = reply.read()
    return (time.perf_counter() - started) * 1000, msgspec.json.decode(body)


async def time_the_home_page(node: Process) -> None:
    replies = [await asyncio.to_thread(home_page, node.url) for _ in range(REQUESTS)]
    assert all(len(player["clubs"]) == CLUBS for _, player in replies)
    times = [ms for ms, _ in replies]
    print(
        f"/api/player: first {times[0]:.1f} ms, p50 {statistics.median(times):.1f} ms, "
        f"slowest {max(times):.1f} ms; {node.output.count(OPENED)} reads of a club's log"
    )


async def time_the_erasure(node: Process) -> None:
    """Another table moves without a pause, so any hold-up falls within one of its moves."""

    async def moves_during(name: str, work: asyncio.Task[Any]) -> None:
        began, times = time.perf_counter(), []
        while not work.done():
            started = time.perf_counter()
            await move(a, b, stall=True)
            times.append((time.perf_counter() - started) * 1000)
        await work
        print(
            f"{name}, {time.perf_counter() - began:.2f} s: {len(times)} moves, "
            f"p50 {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms"
        )

    rules = Rules(target=0, turn_seconds=0)
    async with Client(node.url, "A", rules=rules) as a, Client(a.link, "B") as b:
        await a.start()
        await b.until(lambda seen: seen.step)
        await moves_during("at rest", asyncio.create_task(asyncio.sleep(0.5)))
        erasure = ask(node.url, {"type": "erase_player", "token": token(0)})
        await moves_during("erasing", asyncio.create_task(erasure))
    assert (await asyncio.to_thread(home_page, node.url))[1]["erased"]
    assert node.output.count(OPENED) >= CLUBS  # so the count can be trusted


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        store, port = f"{folder}/t.db", free_port()
        await fill(store)
        async with Node(store, "--unlimited") as node:
            await asyncio.gather(*(fill_club(node.url, number) for number in range(CLUBS)))
            await node.stop()
        flags = ("--host", "127.0.0.1", "--port", port, "--store", store, "--unlimited")
        command = (sys.executable, "-m", "tools.player_speed", "serve", *flags)
        async with Process(port, *command) as fresh:
            await time_the_home_page(fresh)
            await time_the_erasure(fresh)


def serve() -> None:
    """The usual server, except that it says whenever it reads a club's log."""
    read = SqliteStore.read

    async def noted(store: SqliteStore, code: str, start: int = 0) -> list[bytes]:
        if code.startswith(LOG_PREFIX):
            print(OPENED, flush=True)
        return await read(store, code, start)

    SqliteStore.read = noted  # type: ignore[method-assign,assignment]
    cli.main()


if __name__ == "__main__":
    if sys.argv[1:2] == ["serve"]:
        serve()
    else:
        asyncio.run(main())
