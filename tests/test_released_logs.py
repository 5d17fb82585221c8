"""Logs that each release's own code wrote give the same views here, after every entry."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from server.game.club.kind import CLUB_LOG
from server.game.table.log import TABLE_LOG
from tests.support.clubs import GameNight
from tests.support.released import LAST_RELEASE, RELEASES, without_new
from tests.support.tables import Evening

WRITER = (Path(__file__).parent / "support/released_logs.py").read_text("utf-8")
# What each person may do has changed since, and these fields are new.
NEW = {"may", "to_answer", "protected", "rightful_host", "onward", "offers", "match_minutes"}
NEW |= {"absent", "held_by", "stand_in_moves", "file_pass", "claim", "screens"}


def views(kind, release):
    """Pairs of what someone saw in that release, and what they see today."""
    command = [sys.executable, "-c", WRITER, kind]
    written = subprocess.run(command, cwd=release, capture_output=True)
    assert not written.returncode, written.stderr.decode()
    log, today = (TABLE_LOG, Evening()) if kind == "table" else (CLUB_LOG, GameNight())
    for line in written.stdout.splitlines():
        state = None
        for entry, seen in json.loads(line):
            state = log.follow(state, log.decode(json.dumps(entry).encode()))
            setattr(today, kind, state)
            yield from ((theirs, today.view(name)) for name, theirs in seen.items())


@pytest.mark.parametrize("kind", ["table", "club"])
def test_the_last_releases_logs_give_the_same_whole_views(kind, releases):
    fields = set()
    for theirs, ours in views(kind, releases[LAST_RELEASE]):
        for field in (ours.keys() | theirs.keys()) - NEW:
            assert without_new(ours.get(field), theirs.get(field)) == theirs.get(field), field
        fields |= theirs.keys()
    assert fields >= {"table": {"chat", "result", "guests"}, "club": {"champions", "removed"}}[kind]


@pytest.mark.parametrize("commit", RELEASES[:-1])
def test_an_earlier_releases_logs_give_the_same_game(commit, releases):
    """Its views had other fields, so only those that both have are compared."""
    phases = set()
    for theirs, ours in views("table", releases[commit]):
        for field in ("phase", "step", "host", "hand", "top", "color", "turn", "pile", "you"):
            assert ours.get(field) == theirs.get(field), field
        assert ours["seats"].keys() == theirs["seats"].keys()
        for seat, who in theirs["seats"].items():
            assert ours["seats"][seat].items() >= who.items()
        phases.add(theirs["phase"])
    assert phases >= {"playing", "round_over"}
