"""Show a table and some tournaments on `/tv` in Chromium 87, as LG's televisions of 2022 have it.

python -m tools.old_television FOLDER_FOR_SCREENSHOTS [--language de] [--tables 2 16]

On Debian 12 it needs python3-pyqt5.qtwebengine. It fails if the page logs an error.
"""

import argparse
import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Final

from websockets.asyncio.client import ClientConnection, connect

from protocol.diff import merge
from tools.processes import Node
from tools.programs import ROOT

SIZES: Final = ((1280, 720), (1920, 1080))
NAMES: Final = ("Ana", "Ben", "Maximiliane Schmidt", "Dora", "Emmanuel", "Flo", "Gus", "Hana")
PATIENCE: Final = 40
_FLAGS: Final = (
    "--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-gpu",
    "--no-sandbox",  # it will not start for root, and only our own page is opened
)
_TYPE_CODE: Final = """var input = document.querySelector('input');
input.value = '%s'; input.dispatchEvent(new Event('input'))"""
_MARK_WHEN_DRAWN: Final = """delete document.body.dataset.drawn;
(function frame() {
    if (innerWidth !== %d) return requestAnimationFrame(frame);
    requestAnimationFrame(() => (document.body.dataset.drawn = innerWidth));
})()"""


class Television:
    """The old browser, in a process of its own."""

    def __init__(self, process: asyncio.subprocess.Process, folder: Path, language: str) -> None:
        self._process, self._folder, self._language = process, folder, language

    async def ask(self, *order: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(f"{json.dumps(order)}\n".encode())
        if not (line := await self._process.stdout.readline()):
            raise SystemExit("Qt's browser has stopped. Is python3-pyqt5.qtwebengine installed?")
        answer = json.loads(line)
        if answer["errors"]:
            raise SystemExit("\n".join(answer["errors"]))
        return answer["value"]

    async def shows(self, css: str, count: int = 1) -> None:
        for _ in range(10 * PATIENCE):
            if await self.ask("run", f"document.querySelectorAll({css!r}).length") == count:
                return
            await asyncio.sleep(0.1)
        raise SystemExit(f"The page never showed {count} of {css}.")

    async def tune_in(self, url: str, host: "Person") -> None:
        """Type a code for the place where `host` is."""
        await self.ask("open", f"{url}icon.svg")
        await self.shows("svg:root")
        language = f"localStorage['four-colors.1.language'] = '\"{self._language}\"'"
        await self.ask("run", f"localStorage.clear(); {language}")
        await self.ask("open", f"{url}tv")
        await self.photograph("code", "input")
        await host.send("offer_screen")
        await host.until(lambda _: host.code)
        await self.ask("run", _TYPE_CODE % host.code)

    async def photograph(self, name: str, css: str, count: int = 1) -> None:
        await self.shows(css, count)
        for width, height in SIZES:
            await self.ask("resize", width, height)
            await self.ask("run", _MARK_WHEN_DRAWN % width)
            await self.shows(f'[data-drawn="{width}"]')
            await asyncio.sleep(1.5)  # for what moves to come to rest
            await self.ask("save", str(self._folder / f"{self._language}-{name}-{height}.png"))
        print(name, flush=True)


class Person:
    """Someone at a table or in a club."""

    def __init__(self, socket: ClientConnection, welcome: dict[str, Any]) -> None:
        self._socket, self.welcome, self.view, self.code = socket, welcome, welcome["view"], ""

    async def send(self, type: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"type": type, **fields}))

    async def until(self, condition: Callable[[dict[str, Any]], object]) -> None:
        while not condition(self.view):
            message = json.loads(await asyncio.wait_for(self._socket.recv(), PATIENCE))
            if message["type"] == "error":
                raise SystemExit(message["message"])
            self.view = merge(self.view, message.get("diff", {}))
            self.code = message.get("code", self.code)

    async def play_round(self) -> None:
        """Play the first card that fits, until the round is over."""
        await self.until(lambda view: view["phase"] == "playing")
        while self.view["phase"] == "playing":
            step, cards = self.view["step"], self.view.get("playable")
            if self.view["turn"] == self.view["you"] and cards:
                await self.send("play", step=step, card=cards[0], color="g", call=True)
            elif self.view["turn"] == self.view["you"]:
                await self.send("draw", step=step)
            await self.until(_moved_on_from(step))


def _moved_on_from(step: int) -> Callable[[dict[str, Any]], bool]:
    return lambda view: view["step"] != step or view["phase"] != "playing"


class Evening:
    """Opens sockets to a server, and closes them afterwards."""

    def __init__(self, port: int, sockets: AsyncExitStack) -> None:
        self._port, self._sockets = port, sockets
        self.url = f"http://lan.test:{port}/"  # a link to 127.0.0.1 would get no QR code

    async def enter(self, type: str, **fields: object) -> Person:
        opening = connect(f"ws://127.0.0.1:{self._port}/ws", proxy=None, max_queue=None)
        socket = await self._sockets.enter_async_context(opening)
        await socket.send(json.dumps({"type": type, **fields}))
        return Person(socket, json.loads(await socket.recv()))

    async def sit_down(self, member: Person, finished: set[str]) -> Person:
        """Follow a member to their next table."""
        me = member.view["you"]

        def table(view: dict[str, Any]) -> str:
            code = view["members"][me].get("table")
            return code if code and code not in finished else ""

        await member.until(table)
        token = member.welcome["token"]
        return await self.enter("join", table=table(member.view), name="Member", token=token)


async def one_table(tv: Television, evening: Evening) -> None:
    ana = await evening.enter("create", name=NAMES[0], rules={"target": 500, "turn_seconds": 60})
    table = ana.welcome["table"]
    people = [ana, *[await evening.enter("join", table=table, name=n) for n in NAMES[1:6]]]
    await tv.tune_in(evening.url, ana)
    await tv.photograph("lobby", ".tv-seats")
    await ana.send("start")
    await tv.shows(".top-card")
    await people[1].send("react", emoji="😂")
    await tv.photograph("play", ".top-card")
    await asyncio.gather(*(one.play_round() for one in people[:4]))
    await tv.photograph("result", ".tv-points")
    await ana.send("finish")
    await tv.photograph("podium", ".podium")


async def tournament(tv: Television, evening: Evening, tables: int) -> None:
    rules = {"target": 0, "starting_hand": 5, "turn_seconds": 0}
    names = [f"{NAMES[n % 8][:17]} {n // 8 or ''}".strip() for n in range(4 * tables)]
    host = await evening.enter("create_club", title="Friday cards", name=names[0], rules=rules)
    club = host.welcome["club"]
    members = [host, *[await evening.enter("join_club", club=club, name=n) for n in names[1:]]]
    await tv.tune_in(evening.url, host)
    await tv.photograph(f"{tables}-people", ".crowd")
    await host.send("set_tournament", seatings=2)
    finished: set[str] = set()
    for stage in ("seating-1", "seating-2", "final"):
        await host.send("seat_all")
        if stage == "final":
            await host.until(lambda view: any(t.get("final") for t in view["tables"].values()))
            best = host.view["tournament"]["in_final"]
            members = [one for one in members if one.view["you"] in best]
        players = [await evening.sit_down(one, finished) for one in members]
        await tv.photograph(f"{tables}-{stage}", ".top-card", len(members) // 4)
        await asyncio.gather(*(one.play_round() for one in players))
        finished |= {one.welcome["table"] for one in players}
        over = "champions" if stage == "final" else "ranks"
        await tv.photograph(f"{tables}-{stage}-over", f"[data-showing={over}]")


@asynccontextmanager
async def old_television(folder: Path, language: str) -> AsyncIterator[Television]:
    env = {"QT_QPA_PLATFORM": "offscreen", "QT_QUICK_BACKEND": "software"}
    process = await asyncio.create_subprocess_exec(
        *("/usr/bin/python3", "-P", ROOT / "tools/qt_window.py", *_FLAGS),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | env,
    )
    try:
        yield Television(process, folder, language)
    finally:
        await process.communicate(b"null\n")


async def main(folder: Path, language: str, tables: list[int]) -> None:
    server = Node("memory", "--unlimited", "--result-seconds", 600)
    async with server, old_television(folder, language) as tv, AsyncExitStack() as sockets:
        print(await tv.ask("run", "navigator.userAgent"))
        evening = Evening(server.port, sockets)
        await one_table(tv, evening)
        for count in tables:
            await tournament(tv, evening, count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--tables", type=int, nargs="*", default=[2, 4, 16])
    chosen = parser.parse_args()
    chosen.folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(chosen.folder.resolve(), chosen.language, chosen.tables))
