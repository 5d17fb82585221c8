import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager

import msgspec

from engine.facts import MOVES
from engine.match import Match
from engine.rules import PRESETS
from four_colors import Client
from four_colors.views import read_view
from protocol import commands as c
from server.table import play
from server.table.facts import Dealt
from server.workshop.bench import Bench
from server.workshop.workers import Watch
from tests.four_colors.test_client import play_out
from tests.support.bot_files import FIRST, SECOND
from tests.support.tables import Evening
from tools.processes import FOUR_COLORS

QUICK = {"target": 0, "turn_seconds": 0}


@asynccontextmanager
async def bot_at(link, folder, text):
    (folder / "mine.py").write_text(text)
    command = [*FOUR_COLORS, "bot", "mine.py", link]
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, stderr=subprocess.PIPE)
    try:
        async with asyncio.timeout(120):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def test_the_tutorials_bot_sits_down_with_friends_and_outlasts_a_kill(spawn, tmp_path):
    node = await spawn("--unlimited")
    rules = msgspec.structs.replace(PRESETS["party"], starting_hand=15, **QUICK)
    async with (
        Client(node.url, "Ana", rules=rules) as ana,
        bot_at(ana.link, tmp_path, SECOND) as bot,
    ):
        await ana.until(lambda view: len(view.seats) == 2)
        await ana.start()
        await node.kill()
        await node.start()
        assert (await play_out(ana)).names["1"] == "mine"
        await ana.send(c.Remove(1))
        assert (b"plain move" in (await bot.communicate())[1], bot.returncode) == (False, 0)


async def test_a_bot_that_fails_is_reported_and_follows_its_club_from_table_to_table(
    serve, tmp_path
):
    lobby = await serve(result_seconds=0.01)
    club = await lobby.enter("create_club", title="Work", name="Ana", rules=QUICK)
    site = f"http://127.0.0.1:{lobby.port}/"
    async with bot_at(f"{site}?club={club.club}", tmp_path, "def choose(*_): 1 / 0") as bot:
        await club.until(lambda view: len(view["members"]) == 2)
        for matches in (1, 2):
            await club.do("seat_all")
            await club.until(lambda view: "table" in view["members"]["m1"])
            link = f"{site}?table={club.view['members']['m1']['table']}"
            async with Client(link, "Ana", token=club.token) as ana:
                await play_out(ana)
            await club.until(lambda v, n=matches: v["standings"].get("m2", {}).get("matches") == n)
        await club.send("delete_club")
        assert b"ZeroDivisionError" in (await bot.communicate())[1]


async def test_a_clients_events_are_whole_after_a_lost_line(serve):
    lobby = await serve()
    ana = await lobby.create(rules={"starting_hand": 15})
    link = f"http://127.0.0.1:{lobby.port}/?table={ana.table}"
    async with Client(link, "Ben") as ben:
        await ana.do("start")
        await ana.do("say", text="hello")
        await ana.move()
        await ben.until(lambda view: view.step == ana.view["step"])
        heard = await ben.events()
    async with Client(link, "Ben", token=ben.token) as again:
        assert await again.events() == heard
    assert (heard[0], len(heard) > 1) == ({"type": "dealt", "lead": 0}, True)


def test_a_file_is_told_the_same_with_no_server_as_at_a_table(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    spy = f"""{FIRST}
import json, msgspec
plain = choose
def choose(view, events):
    with open({str(tmp_path / "told")!r}, "a") as file:
        print(json.dumps(msgspec.to_builtins([view, events])), file=file)
    return plain(view, events)
"""
    (tmp_path / "spy.py").write_text(spy)
    rules = msgspec.structs.replace(PRESETS["official"], teams=True, turn_seconds=0)
    round = Bench(Watch(60)).play([str(tmp_path / "spy.py")] * 4, rules, 3, 0, Match(rounds=1))
    told = [json.loads(line) for line in (tmp_path / "told").read_text().splitlines()]

    people = ["Ana", "Ben", "Cy", "Di"]
    evening = Evening(*people, **msgspec.structs.asdict(rules))
    events = list(evening.commit(lambda draft: draft.add(Dealt(round.deal))).events)
    moves = [fact for fact in round.history if type(fact) in MOVES]
    assert len(moves) == len(told) > 10
    for move, (view, heard) in zip(moves, told, strict=True):
        live = msgspec.to_builtins(read_view(evening.view(people[move.seat])))
        assert (of_the_game(view), heard) == (of_the_game(json.loads(json.dumps(live))), events)
        events += evening.commit(lambda draft, move=move: play.act(draft, move)).events


def of_the_game(view):
    seats = {seat: who | {"name": "", "id": ""} for seat, who in view["seats"].items()}
    return view | {"seats": seats} | dict.fromkeys(["step", "me", "idle_at"])
