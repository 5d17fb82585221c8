import sys

import pytest

from server.cli import progress


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)


def test_a_log_gets_whole_lines_for_each_stage(at_once, capsys):
    with progress.Stages() as stages:
        stages("copying", 0.5)
        stages("copying", 1.2)  # a copy can outgrow its estimate
        stages("checking", None)
    out, err = capsys.readouterr()
    assert (out, "\r" in err) == ("", False)
    starts = [line.partition("|")[0] for line in err.splitlines()]
    assert starts[:3] == ["copying:   0%", "copying:  50%", "copying: 100%"]
    assert starts[-1].startswith("checking: 00:")


def test_short_work_leaves_nothing_in_a_log(capsys):
    with progress.Stages() as stages:
        stages("copying", 0.5)
    assert capsys.readouterr() == ("", "")


def test_what_is_for_a_terminal_stays_out_of_a_log(at_once, capsys):
    with progress.bar("Playing", 4, log=False) as bar, progress.status_line() as show:
        bar.update(3)
        show("Seating")
    assert capsys.readouterr() == ("", "")


def test_a_terminal_gets_one_line_that_is_erased_at_the_end(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress.status_line() as show:
        show("Seating")
    err = capsys.readouterr().err
    assert "\n" not in err
    assert err.endswith("\rSeating\r       \r")
