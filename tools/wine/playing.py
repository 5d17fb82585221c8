"""Trials of serving and playing. Each gives a line that says what it saw."""

import asyncio
import csv
import json
import re
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from four_colors import Client, Rules, View
from tools.processes import FOUR_COLORS
from tools.programs import ROOT
from tools.wine.site import Site
from tools.wine.windows import USER

# As Notepad may save it: with a byte-order mark, and Windows's line ends.
_BOT: Final = """\ufeffimport os, time\r
from four_colors import moves\r
\r
def choose(view, events):\r
    if len(view.hand) == 5:\r
        {with_five_cards}\r
    return moves.Play(view.playable[0], color="r") if view.playable else moves.Draw()\r
"""


async def serve(site: Site) -> str:
    async with site.serving() as server:
        _, page = await site.get("/")
        files = set(re.findall(r'"(v/[^"]+\.(?:js|css))"', page))
        types = {(await site.get(f"/{file}"))[0] for file in files}
        assert types == {"text/javascript", "text/css"}, types
        await site.get("/readyz")
        await site.get("/metrics")
        assert site.store.exists()
        assert site.url in server.output
        refusal = await site.run(*site.serve_words(), "--store", "memory", status=1)
        assert f"port {site.port} is in use" in refusal, refusal
    return f"the page and {len(files)} of its files, with output redirected; a busy port is named"


async def console(site: Site) -> str:
    async with site.serving(console=True) as server, Client(site.url, "Ana"):
        await server.until_it_says(site.windows.spell(site.store))
        server.press_ctrl_c()
        assert await server.until_it_ends() == 0
        assert "stopping" in server.output
    return "the greeting names the store, and Ctrl-C stops the server cleanly"


async def match(site: Site) -> str:
    _save_bot(site, "mine.py")
    async with site.serving("--result-seconds", 1, "--unlimited"), two_friends(site.url) as friends:
        host = friends[0]
        bot = (site.windows.four_colors, "bot", "mine.py", host.link, "--delay", 0)
        async with site.windows.start(*bot, cwd=site.folder):
            await host.until(lambda view: len(view.seats) == 3)
            await host.start(["hard"])
            view = await play_to_the_end(friends)
    return f"two people, a bot file and a built-in bot played {view.step} steps to the end"


async def kill(site: Site) -> str:
    async with site.serving("--unlimited"), two_friends(site.url) as friends:
        await friends[0].start()
        await play(friends, 6)
        before = [position(friend.view) for friend in friends]
    async with (
        site.serving("--result-seconds", 1, "--unlimited"),
        coming_back(friends[0]) as host,
        coming_back(friends[1]) as guest,
    ):
        assert [position(host.view), position(guest.view)] == before
        await play_to_the_end((host, guest))
    return "after a kill in mid-round both hands came back, and the match was played out"


async def tournament(site: Site) -> str:
    _save_bot(site, f"{USER}.py")
    _save_bot(site, "raises.py", "raise ValueError('李')")
    words = ["tournament", f"{USER}.py", "raises.py", "normal", "--rounds", "40", "--seed", "7"]
    await site.run(*words, "--csv", "ranking.csv", "--save-faults", "faults")
    saved = (site.folder / "ranking.csv").read_text("utf-8-sig").splitlines()
    assert {row["name"] for row in csv.DictReader(saved)} == {USER, "raises", "normal"}, saved
    repeat = ("simulate", "--repeat", "faults\\raises\\fault-1.json", "raises.py")
    assert "ValueError" in await site.run(*repeat, status=1)

    there = re.search(r'(?m)^\{"rows".*', await site.run(*words, "--json"))
    here = await asyncio.to_thread(
        subprocess.run,
        [*FOUR_COLORS, *words, "--json"],
        cwd=site.folder,
        env={"PYTHONPATH": str(ROOT)},
        capture_output=True,
        check=True,
    )
    assert there
    assert json.loads(there[0])["rows"] == json.loads(here.stdout)["rows"]

    _save_bot(site, "hangs.py", "time.sleep(600)")
    _save_bot(site, "dies.py", "os._exit(1)")
    report = await site.run("tournament", "hangs.py", "dies.py", "--rounds", 2, "--move-seconds", 1)
    for fault in ("hangs.py gave no answer in time", "dies.py ended its process"):
        assert fault in report, report
    return "the same ranking as on this system; bots that raise, hang and die are reported"


@asynccontextmanager
async def two_friends(url: str) -> AsyncIterator[tuple[Client, Client]]:
    """Seat a host and a guest at a new table, for a short match with no clock."""
    async with (
        Client(url, USER, rules=Rules(target=50, turn_seconds=0)) as host,
        Client(host.link, "Ben") as guest,
    ):
        await host.until(lambda view: len(view.seats) == 2)
        yield host, guest


def coming_back(friend: Client) -> Client:
    return Client(friend.link, "Someone", token=friend.token)


def position(view: View) -> object:
    return view.you, view.hand, view.top, view.color, view.turn, view.pile


async def play(friends: tuple[Client, Client], moves: int) -> None:
    """Make this many moves, each of which both have seen before the next."""
    for _ in range(moves):
        for friend in friends:
            await friend.until(lambda view: view.turn is not None)
        (mover,) = (friend for friend in friends if friend.view.turn == friend.view.you)
        await _move(mover)
        for friend in friends:
            await friend.until(lambda view: view.step == mover.view.step)  # noqa: B023


async def play_to_the_end(friends: tuple[Client, Client]) -> View:
    async def take_turns(friend: Client) -> None:
        async for _ in friend.turns():
            await _move(friend)

    async with asyncio.TaskGroup() as group:
        players = [group.create_task(take_turns(friend)) for friend in friends]
        view = await friends[0].until(lambda view: view.phase == "match_over")
        for player in players:
            player.cancel()
    return view


async def _move(friend: Client) -> None:
    playable = friend.view.playable
    await (friend.play(playable[0], "g") if playable else friend.draw())


def _save_bot(site: Site, name: str, with_five_cards: str = "pass") -> None:
    (site.folder / name).write_bytes(_BOT.format(with_five_cards=with_five_cards).encode())
