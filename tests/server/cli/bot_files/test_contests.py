import csv
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from server.cli.bot_files.printouts import BYTES_KEPT
from tests.support.bot_files import FIRST, SECOND, bot_that

PROGRAM = Path(sys.executable).with_name("four-colors")


@pytest.fixture
def run(tmp_path):
    def run(command, **files):
        for name, text in files.items():
            path = tmp_path / f"{name.replace('__', '/')}.py"
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        words = [PROGRAM, *shlex.split(command)]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    return run


def rows(done):
    assert not done.returncode, done.stderr
    return {row["bot"]: row for row in json.loads(done.stdout)["rows"]}


def test_the_tutorials_bot_beats_random(run):
    table = rows(
        run("tournament random First.py mine.py --rounds 1200 --json", First=FIRST, mine=SECOND)
    )
    assert next(iter(table)) == "mine.py"
    assert table["random"]["high"] < table["mine.py"]["low"] < table["mine.py"]["share"]
    assert sum(row["share"] for row in table.values()) == pytest.approx(1.5)


def test_a_seed_gives_one_table_even_for_a_bot_that_prints_and_uses_sets_and_chance(run):
    bot = bot_that(
        "import random; print('hm')",
        "return moves.Play(random.choice(list(set(view.playable))), 'g', (view.you + 1) % 3)",
    )
    command = "tournament a.py tips random --players 3 --rules party --rounds 300 --json --seed "
    first, again, other = (rows(run(command + seed, a=bot)) for seed in "112")
    assert first == again != other


def test_equal_bots_draw_exactly_because_each_plays_each_hand(run):
    for rules in ("classic", "teams"):
        table = rows(
            run(f"tournament a.py b.py --rounds 60 --rules {rules} --json", a=FIRST, b=FIRST)
        )
        assert [row["share"] for row in table.values()] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit()", "SystemExit"),
        ("os._exit(1)", "ended its process"),
        ("time.sleep(600)", "no answer in time"),
        ("return 'r7'", "not one of four_colors.moves"),
        ("return moves.Play('p9')", "not in view.playable"),
        ("return moves.Keep()", "no drawn card"),
    ],
)
def test_a_faulty_bot_is_reported_with_a_command_that_repeats_it_and_the_rest_go_on(
    run, line, cause
):
    patience = " --move-seconds 1" * ("sleep" in line)
    command = f"tournament bad.py tips --rounds 2 --json --save-faults out{patience}"
    done = run(command, bad=bot_that(line))
    table = rows(done)
    assert table["bad.py"]["faults"] == table["bad.py"]["forfeits"] > table["tips"]["faults"] == 0
    assert table["tips"]["rounds"] == 2 - table["bad.py"]["faults"]
    report, _, command = done.stderr.partition(f"To repeat it: {shlex.quote(str(PROGRAM))} ")
    report = report[report.index("bad.py") :]
    assert (cause in report, "'s hand: " in report, "workshop" in report) == (True, True, False)
    commands = [command.splitlines()[0]]
    if "Keep" in line or "/" in line:
        commands.append("simulate --repeat out/bad/fault-1.json bad.py")
    for again in map(run, commands):
        assert (again.returncode, again.stderr.startswith(report)) == (1, True)


def test_broken_bots_cost_a_class_neither_its_ranking_nor_its_afternoon(run, tmp_path):
    files = {
        "ana__bot": FIRST,
        "ben__bot": bot_that("if view.top[1] == '3': [][0]"),
        "=cy": "import os\ndef choose(view, events): os._exit(1)",
        "di": "def choose(",
    }
    flags = "--rounds 20 --csv all.csv --save-faults out --save-losses lost"
    done = run(f"tournament ana ben =cy.py di.py {flags}", **files)
    assert ("ana plays with ana/bot.py" in done.stderr, "left out" in done.stdout) == (True, True)
    lines = (tmp_path / "all.csv").read_text("utf-8-sig").splitlines()
    table = {row["name"]: row for row in csv.DictReader(lines)}
    assert list(table)[2:] == ["'=cy", "di"]
    assert [table["'=cy"][key] for key in ("share", "faults", "forfeits")] == ["0.0", "5", "20"]
    assert float(table["ana"]["move_ms"]) > 0 == int(table["ana"]["faults"])
    assert "SyntaxError" in (tmp_path / "out/di/faults.txt").read_text()
    assert {file.name.split("-")[0] for file in (tmp_path / "lost").iterdir()} == {"ana", "ben"}


def test_an_entry_that_is_no_python_file_is_left_out_like_any_other(run, tmp_path):
    for name in ("cy.py.txt", "di.zip"):
        (tmp_path / name).write_text(FIRST)
    done = run("tournament a.py b.py cy.py.txt di.zip --rounds 2 --json", a=FIRST, b=FIRST)
    assert list(rows(done)) == ["a.py", "b.py"]
    notes = {row["bot"]: row["note"] for row in json.loads(done.stdout)["left_out"]}
    why = "left out: is neither a file that ends in .py nor a folder"
    assert notes == {"cy.py.txt": why, "di.zip": why}


def test_faulty_entries_do_not_raise_the_others_shares(run):
    bad = "def choose(view, events): 1 / 0"
    command = "tournament a.py b.py x.py y.py --rounds 60 --json"
    table = rows(run(command, a=FIRST, b=FIRST, x=bad, y=bad))
    assert [row["share"] for row in table.values()] == [0.5, 0.5, 0, 0]
    assert 0 < table["a.py"]["rounds"] == table["b.py"]["rounds"] < 60


def test_a_bot_that_met_only_forfeits_has_no_share_but_ranks_above_them(run):
    done = run("tournament x.py tips --rounds 2", x="def choose(view, events): 1 / 0")
    first, second = (line.split() for line in done.stdout.splitlines()[3:5])
    assert (first[:4], second[:3]) == (["1", "tips", "-", "0"], ["2", "x.py", "0.0%"])
    assert "no round counts" in done.stdout


def test_what_an_entry_prints_goes_to_its_author_alone(run, tmp_path):
    files = {
        "ana": bot_that("print('from ana 李', end='')", "os.write(1, b'from ana, raw')"),
        "ben": "print('from ben, loading')\n" + bot_that("print('from ben', file=sys.stderr)"),
        "cy": "import os\nprint('from cy', end='')\nos._exit(1)",
        "di": bot_that("print('from di' * 20_000)"),
        "quiet": FIRST,
    }
    entries = " ".join(f"{name}.py" for name in files)
    done = run(f"tournament {entries} --rounds 12 --save-faults out", **files)
    assert not re.search("from (ana|ben|cy|di)", done.stdout + done.stderr)
    assert "What ana.py, ben.py, cy.py, di.py printed is not shown" in done.stderr
    saved = {file.parent.name: file.read_text("utf-8") for file in tmp_path.glob("out/*/printed*")}
    authors = {name: set(re.findall("from (ana|ben|cy|di)", text)) for name, text in saved.items()}
    assert authors == {name: {name} for name in ("ana", "ben", "cy", "di")}
    assert ("from ana 李from ana, raw" in saved["ana"], "loading" in saved["ben"]) == (True, True)
    assert len(saved["di"]) == BYTES_KEPT
    assert "from ana" in run("simulate --bots ana.py,tips --rounds 4").stderr


@pytest.mark.parametrize(("text", "cause"), [("def choose(", "SyntaxError"), ("", "no function")])
def test_a_file_that_is_no_bot_says_why(run, text, cause):
    assert cause in run("simulate --bots bad.py,tips", bad=text).stderr
    assert "no file absent.py" in run("simulate --bots absent.py,tips").stderr


def test_a_file_as_windows_may_save_it_plays(run, tmp_path):
    (tmp_path / "MINE.PY").write_text(FIRST, encoding="utf-8-sig", newline="\r\n")
    assert "MINE.PY" in rows(run("tournament MINE.PY tips --rounds 2 --json"))


def test_each_author_gets_their_own_engine_and_server(run, tmp_path):
    files = {"server": "raise SystemExit('not wanted')", "protocol": FIRST, "engine": "MINE = 0"}
    for name in ("a", "b"):
        files[f"{name}__engine"] = f"MINE = {name!r}"
        files[f"{name}__bot"] = f"import engine\n{bot_that(f'assert engine.MINE == {name!r}')}"
    command = "tournament a/bot.py b/bot.py protocol.py hard --rounds 8 --json"
    assert len(rows(run(command, **files))) == 4
    script = (
        "import engine as first, four_colors, engine; assert engine is first; four_colors.Rules()"
    )
    later = "import four_colors, engine; assert engine.MINE == 0"
    for words in (["-m", "four_colors", *command.split()], ["-c", script], ["-c", later]):
        done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")


def test_lost_rounds_are_saved_and_can_be_checked_and_reviewed(run, tmp_path):
    done = run("tournament mine.py hard --rounds 60 --save-losses lost", mine=FIRST)
    assert "saved in lost" in done.stdout
    assert len(list((tmp_path / "lost").iterdir())) == 10
    assert "hard won" in run("verify lost/mine-1.json").stdout
    for number in range(1, 11):
        moves = json.loads(run(f"review lost/mine-{number}.json --json").stdout)["moves"]
        if any(move["why"] != "better" for move in moves):
            break
    assert moves[0]["played"] != moves[0]["better"]
    text = run(f"review lost/mine-{number}.json").stdout
    assert ("because" in text, "Well played" in text) == (True, True)
