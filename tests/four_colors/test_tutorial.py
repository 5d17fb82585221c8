import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.rules import PRESETS
from four_colors import Game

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
    [(bot, "classic") for bot in BOTS] + [(QUICK_AHEAD, p) for p in ("party", "official", "teams")],
    ids=lambda value: value if value in PRESETS else "bot",
)
def test_each_bot_plays_a_round_to_its_end(source, preset):
    choose, game = chooser(source), Game(4 if preset == "teams" else 2, PRESETS[preset], seed=1)
    while not game.over:
        game.apply(game.suggest("hard") if game.turn else choose(game.view(0), game.events))
    assert game.winners


def test_the_bot_that_looks_ahead_runs_as_a_file(tmp_path):
    (tmp_path / "ahead.py").write_text(QUICK_AHEAD)
    words = [
        sys.executable,
        "-m",
        "four_colors",
        "tournament",
        "ahead.py",
        "random",
        "--rounds",
        "4",
        "--json",
    ]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    rows = {row["bot"]: row for row in json.loads(done.stdout)["rows"]}
    assert rows.keys() == {"ahead.py", "random"}
    assert not rows["ahead.py"].get("faults")
