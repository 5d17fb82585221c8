import json
import subprocess
import sys

import msgspec
import pytest

from protocol import commands as c
from protocol.view import View
from tests.support.programs import need
from tests.support.tables import Evening
from tools.faults.ledger import Ledger
from tools.fuzz import fuzz


@pytest.mark.parametrize(("store", "faults"), [("redis", 8), ("sqlite", 4)])
def test_no_fault_loses_or_repeats_a_move_or_a_result_and_every_game_finishes(store, faults):
    need("redis-server")
    need("libfaketime")
    command = f"-m tools.faults --store {store} --faults {faults} --tables 6 --seed 1".split()
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert sum(report["faults"].values()) == len(report["faults"]) == faults
    assert report["rounds_finished"] == report["rounds_begun"] >= 6
    assert report["credits"] >= 12


def test_the_ledger_notices_a_lost_move_and_one_that_nobody_sent():
    evening, ledger = Evening("Ana", "Ben").deal(["r1 r2 r4", "b1"]), Ledger()
    early = msgspec.convert(evening.view(), View)
    evening.send("Ana", c.Play(1, "r1"))
    ledger.saw(msgspec.convert(evening.view(), View), {"type": "patch"}, 1, 0)
    ledger.saw(early, {"type": "welcome"}, 2, ledger.latest)
    ledger.audit(evening.table)
    assert ["lost" in ledger.problems[0], "not sent" in ledger.problems[1]] == [True, True]


async def test_mangled_commands_and_requests_raise_nothing_unhandled():
    answers, statuses = await fuzz(count=6000, seed=1)
    assert min(answers["bad_message"], answers["patch"], statuses["200"], statuses["404"]) > 0
