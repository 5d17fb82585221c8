import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.rules import PRESETS
from four_colors import Client, Game, Rules
from protocol import commands as c
from tests.four_colors.test_client import play_out
from tests.support.bot_files import bot_at

ROOT = Path(__file__).parents[2]
DOCS = (ROOT / "docs/write-a-bot.md").read_text(encoding="utf-8")
BOTS = re.findall(r"```python\n(.*?)```", DOCS, re.DOTALL)
QUICK_AHEAD = BOTS[2].replace("DEALS = 10", "DEALS = 2")


def chooser(source):
    names = {}
    exec(source, names)
    return names["choose"]


@pytest.mark.parametrize(
    ("source", "preset"),
    [(bot, "classic") for bot in BOTS[:3]]
    + [(QUICK_AHEAD, p) for p in ("party", "official", "teams")],
    ids=lambda value: value if value in PRESETS else "bot",
)
def test_each_bot_plays_a_round_to_its_end(source, preset):
    choose, game = chooser(source), Game(4 if preset == "teams" else 2, PRESETS[preset], seed=1)
    while not game.over:
        game.apply(game.suggest("hard") if game.turn else choose(game.view(0), game.events))
    assert game.winners


def python(folder, *words):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, *words], cwd=folder, env=env, capture_output=True)
    assert not done.returncode, done.stderr
    return done.stdout


def against_random(folder, bot, *flags):
    ranking = python(folder, "-m", "four_colors", "tournament", bot, "random", "--json", *flags)
    rows = {row["bot"]: row for row in json.loads(ranking)["rows"]}
    assert rows.keys() == {bot, "random"}
    assert not rows[bot]["faults"]
    return rows[bot]


def test_the_bot_that_looks_ahead_runs_as_a_file(tmp_path):
    (tmp_path / "ahead.py").write_text(QUICK_AHEAD)
    assert against_random(tmp_path, "ahead.py", "--rounds", "4")["rounds"] == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("training", "rounds"), [("600", "700"), pytest.param("10_000", "1000", marks=pytest.mark.soak)]
)
async def test_the_learner_trains_beats_random_and_takes_a_seat(training, rounds, serve, tmp_path):
    assert "ROUNDS = 10_000\n" in BOTS[3]
    learner = BOTS[3].replace("10_000", training)
    (tmp_path / "learner.py").write_text(learner)
    await asyncio.to_thread(python, tmp_path, "learner.py")
    flags = ("--seed", "1", "--rounds", rounds)
    assert (await asyncio.to_thread(against_random, tmp_path, "learner.py", *flags))["low"] > 0.5

    site = f"http://127.0.0.1:{(await serve()).port}/"
    rules = Rules(target=0, turn_seconds=0, stacking=True, seven_zero=True, same_number=True)
    async with Client(site, "Ana", rules=rules) as ana, bot_at(ana.link, tmp_path, learner) as bot:
        await ana.until(lambda view: len(view.seats) == 2)
        await ana.start()
        assert (await play_out(ana)).names["1"] == "mine"
        await ana.send(c.Remove(1))
        assert (b"plain move" in (await bot.communicate())[1], bot.returncode) == (False, 0)
