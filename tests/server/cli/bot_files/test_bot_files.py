import json
import os
import sys

import pytest

from engine.match import Match
from engine.rules import Rules
from server.cli.bot_files import files
from server.cli.bot_files.bench import Bench
from server.cli.bot_files.processes import Fault, Watch
from tests.support.bot_files import FIRST, bot_that


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(texts, encoding="utf-8"):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding)

    return write


def play(*bots):
    return Bench(Watch(60)).play(bots, Rules(), 3, 0, Match(rounds=1))


def test_modules_and_data_are_each_bots_own_whenever_it_asks(write, tmp_path):
    for name in ("ana", "ben"):
        bot = f"""{FIRST}
plain, calls = choose, []
def choose(view, events):
    import sys
    if not calls:
        sys.path.append("lib")
    import utils, queue, deep, four_colors
    from engine.cards import WHO
    assert utils.WHO == queue.WHO == deep.WHO == WHO == open("who.txt").read() == {name!r}
    calls.append(1)
    utils.calls += 1
    assert utils.calls == len(calls)
    return plain(view, events)
"""
        modules = ("utils.py", "queue.py", "engine/cards.py", "lib/deep.py")
        write({f"{name}/{file}": f"WHO, calls = {name!r}, 0" for file in modules})
        write({f"{name}/player.py": bot, f"{name}/who.txt": name})
    cards, path = sys.modules["engine.cards"], list(sys.path)
    assert play("ana", "ben", "ana").end
    assert (sys.modules["engine.cards"], sys.path, os.getcwd()) == (cards, path, str(tmp_path))


def test_each_seat_has_its_own_globals_and_hears_the_end(write, tmp_path):
    bot = f"""{FIRST}
import json
plain, seats = choose, set()
def choose(view, events):
    seats.add(view.you)
    return plain(view, events)
def round_over(view, events):
    with open(f"{{view.you}}.json", "w") as file:
        json.dump([list(seats), events[-1]["type"], view.result.winner], file)
"""
    write({"mine.py": bot})
    winner = play("mine.py", "mine.py").end.winner
    for seat in (0, 1):
        assert json.loads((tmp_path / f"{seat}.json").read_text()) == [[seat], "ended", winner]


@pytest.mark.parametrize(
    ("texts", "encoding", "cause"),
    [
        ({"a/bot.py": bot_that("raise KeyboardInterrupt")}, "utf-8", "KeyboardInterrupt"),
        ({"a/mine.py": FIRST}, "utf-16", "save it as UTF-8"),
        ({"a/one.py": FIRST, "a/two.py": FIRST}, "utf-8-sig", "(one.py, two.py)"),
        ({"a/notes.txt": ""}, "utf-8", "has no bot.py"),
        ({"a/a/bot.py": "import absent"}, "utf-8", "No module named 'absent'"),
    ],
)
def test_a_fault_is_told_in_the_authors_terms(write, texts, encoding, cause):
    write(texts, encoding)
    with pytest.raises(Fault) as fault:
        play("a", "a")
    assert (cause in str(fault.value), "workshop" in str(fault.value)) == (True, False)


def test_names_tell_bots_apart():
    bots = ["ana/mine.py", "ben/Mine.py", "cy.py", "cy.py", "hard"]
    assert files.names_of(bots) == ["ana", "ben", "cy 1", "cy 2", "hard"]


def test_a_bot_file_plays_several_of_a_number(write):
    bot = """
from four_colors import moves
def choose(view, events):
    for card, also in (view.companions or {}).items():
        return moves.Play(card, also=list(also))
    return moves.Play(view.playable[0], "r") if view.playable else moves.Draw()
"""
    write({"all.py": bot})
    rules = Rules(same_number=True, starting_hand=15)
    round = Bench(Watch(60)).play(("all.py", "all.py"), rules, 3, 0, Match(rounds=1))
    assert any(getattr(fact, "also", ()) for fact in round.history)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("color='red', target=(view.you + 1) % 3", "a wild's color is one of 'r', 'y', 'g', 'b'"),
        ("color='r', target=str((view.you + 1) % 3)", "target must be a seat, as an int"),
    ],
)
def test_a_colour_or_a_target_in_the_wrong_form_is_not_called_missing(write, answer, cause):
    write({"a.py": FIRST.replace('color="r"', answer)})
    rules = Rules(seven_zero=True, starting_hand=15)
    with pytest.raises(Fault, match=cause):
        Bench(Watch(60)).play(("a.py",) * 3, rules, 3, 0, Match(rounds=1))
