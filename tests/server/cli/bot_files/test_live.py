import asyncio
import json
import re
import subprocess
import sys
from random import Random

import msgspec
import pytest
from msgspec import structs

from engine.bots import STRATEGIES
from engine.facts import MOVES
from engine.match import Match
from engine.rules import PRESETS, Rules
from engine.sight import sight
from four_colors import Client, Game
from four_colors.views import read_view
from protocol import commands as c
from server import cli
from server.cli.bot_files.bench import Bench
from server.cli.bot_files.built_in import BuiltIn
from server.cli.bot_files.processes import Watch
from server.game.table import play
from server.game.table.facts import Dealt
from tests.four_colors.test_client import play_out
from tests.support.bot_files import FIRST, SECOND, bot_at, bots_at
from tests.support.sockets import fetch
from tests.support.tables import Evening
from tools.processes import FOUR_COLORS

QUICK = {"target": 0, "turn_seconds": 0}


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
        assert club.view["members"]["m2"]["program"]
        for matches in (1, 2):
            await club.do("seat_all")
            await club.until(lambda view: "table" in view["members"]["m1"])
            link = f"{site}?table={club.view['members']['m1']['table']}"
            async with Client(link, "Ana", token=club.token) as ana:
                await play_out(ana)
                assert [who.program for who in ana.view.seats.values()].count(True) == 1
            await club.until(lambda v, n=matches: v["standings"].get("m2", {}).get("matches") == n)
        await club.send("delete_club")
        assert b"ZeroDivisionError" in (await bot.communicate())[1]


async def test_several_files_open_a_table_and_outlast_one_that_hangs(serve, tmp_path):
    lobby = await serve()
    site = f"http://127.0.0.1:{lobby.port}/"
    told = "\ndef round_over(view, events): print('told', events[-1]['type'])"
    texts = {
        "ana/mine.py": FIRST + told,
        "ben/mine.py": "def choose(*_): raise KeyboardInterrupt",
        "stuck.py": "import time\ndef choose(*_): time.sleep(600)",
    }
    for file, text in texts.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(text)
    command = [*FOUR_COLORS, "bot", *texts, site, "--delay", "0", "--move-seconds", "2"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    bots = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, limit=2**24, **pipes)
    try:
        async with asyncio.timeout(120):
            said = (await bots.stderr.readuntil(b"Press Enter")).decode()
            link = re.search(r"television: (\S+)&screen", said)[1]
            async with Client(link, "Teacher", watch=True) as teacher:
                seats = teacher.view.seats.values()
                assert [who.program for who in seats] == [True] * 3
                assert len({who.name for who in seats}) == 3
            bots.stdin.write(b"\n")
            said = (await bots.stderr.readuntil(b"told ended")).decode()
    finally:
        bots.kill()
        await bots.communicate()
    assert "KeyboardInterrupt" in said
    assert re.findall(r"(\S+) gave no answer", said) == ["stuck.py"]


async def test_the_printed_links_open_on_other_devices_too(serve, tmp_path):
    lobby = await serve(public_url="https://cards.test/")
    async with bots_at(f"http://127.0.0.1:{lobby.port}/", tmp_path, "easy", "random") as bots:
        said = (await bots.stderr.readuntil(b"&screen")).decode()
    assert re.findall(r"(\S+)\?table=", said) == ["https://cards.test/"] * 3


async def test_built_in_bots_open_a_table_with_its_rules_and_say_once_who_won(serve, tmp_path):
    site = f"http://127.0.0.1:{(await serve()).port}/"
    flags = ("--rules", "party,same_number,target=0,turn_seconds=0")
    async with bots_at(site, tmp_path, *flags, "hard", "random") as bots:
        said = (await bots.stderr.readuntil(b"&screen")).decode()
        async with Client(re.search(r"television: (\S+)&", said)[1], "Di", watch=True) as di:
            view = await di.until(lambda view: view.result)
        lines = [(await bots.stdout.readline()).decode().strip() for _ in range(2)]
        bots.kill()
        more, said = await bots.communicate()
    assert view.rules == msgspec.structs.replace(PRESETS["party"], same_number=True, **QUICK)
    winner, scores = ["hard", "random"][view.result.winner], view.result.scores
    assert lines == [
        f"{winner} won the round. Scores: hard {scores['0']}, random {scores['1']}.",
        f"{winner} won the match.",
    ]
    assert (more, b"plain move" in said) == (b"", False)


async def test_a_bot_waits_out_a_pause_and_tells_of_a_match_that_is_cut_short(serve, tmp_path):
    site = f"http://127.0.0.1:{(await serve()).port}/"
    stalls = """
import os, time
from four_colors import moves
def choose(view, events):
    while not os.path.exists("held"):
        time.sleep(0.01)
    print("chosen", flush=True)
    return moves.Keep() if view.drawn else moves.Draw()
"""
    async with (
        Client(site, "Ana", rules=Rules(play_drawn=False, **QUICK)) as ana,
        bot_at(ana.link, tmp_path, stalls, "--move-seconds", "120") as bot,
    ):
        await ana.until(lambda view: len(view.seats) == 2)
        await ana.start()
        if ana.view.turn == 0:
            await ana.draw()
        await ana.send(c.Pause())
        (tmp_path / "held").touch()
        await bot.stderr.readuntil(b"chosen")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(ana.until(lambda view: view.turn == 0), 0.5)
        await ana.send(c.Hold(on=False))
        await ana.until(lambda view: view.turn == 0)
        await ana.send(c.Finish())
        result = (await ana.until(lambda view: view.result)).result
        said = (await bot.stdout.readuntil(b"won the match.")).decode()
    winners = " and ".join(result.names[str(seat)] for seat in result.match_winners)
    assert said.endswith(f"{winners or 'Nobody'} won the match.")


@pytest.mark.parametrize(
    ("link", "rules", "cause"),
    [
        ("?table=HXW4KYQ7XE", "party", "--rules is for a new table"),
        ("?club=HXW4KYQ7XE", "party", "--rules is for a new table"),
        ("", "all", "one set of rules"),
        ("", "parti", "no preset or rule"),
    ],
)
async def test_rules_that_cannot_be_had_are_refused(link, rules, cause, serve, capsys):
    site = f"http://127.0.0.1:{(await serve()).port}/"
    with pytest.raises(SystemExit) as stop:
        cli.main(["bot", "hard", site + link, "--rules", rules])
    assert cause in f"{stop.value}{capsys.readouterr().err}"


@pytest.mark.parametrize("preset", ["classic", "party", "official", "teams"])
def test_a_built_in_bot_plays_from_a_view_as_it_does_on_the_server(preset):
    game, bot = Game(4, PRESETS[preset], seed=2), BuiltIn("hard")
    while not game.over:
        round = structs.replace(game._round, history=tuple(game._facts))
        own = STRATEGIES["hard"](sight(round, game.turn), Random(0))
        assert bot.choose(game.view(game.turn), game.events) == own
        game.apply(game.suggest("hard"))


async def test_a_program_is_off_the_leaderboard_and_is_no_person_to_beat(serve):
    lobby = await serve()
    site = f"http://127.0.0.1:{lobby.port}/"
    async with (
        Client(site, "Ana", rules=Rules(**QUICK)) as ana,
        Client(ana.link, "Deep") as before,
        Client(ana.link, "Deep", token=before.token, program=True) as deep,
    ):
        await ana.start()
        await asyncio.gather(play_out(ana), play_out(deep))
    for query, names in (("?games=all", ["Ana"]), ("?games=people", [])):
        board = json.loads((await fetch(lobby.port, f"/api/leaderboard{query}"))[2])
        assert [row["name"] for row in board["rows"]] == names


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
    assert heard[0] == {"type": "dealt", "lead": 0, "cards": heard[0]["cards"]}
    assert len(heard) > 1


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
