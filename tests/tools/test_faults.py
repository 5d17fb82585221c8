import json
import os
import signal
import subprocess
import sys

import msgspec
import pytest

from protocol import commands as c
from protocol.view import View
from tests.support.programs import need
from tests.support.tables import Evening
from tools.faults.ledger import Ledger
from tools.faults.losses import Losses
from tools.fuzz import fuzz


@pytest.mark.slow
@pytest.mark.parametrize(
    ("store", "faults", "kinds"),
    [
        ("sqlite", 4, 4),
        ("redis", 11, 11),
        pytest.param("redis", 66, 11, marks=pytest.mark.soak),
        pytest.param("sqlite", 16, 4, marks=pytest.mark.soak),
    ],
)
def test_no_fault_loses_or_repeats_a_move_or_a_result_and_every_game_finishes(store, faults, kinds):
    need("redis-server")
    need("libfaketime")
    command = f"-m tools.faults --store {store} --faults {faults} --tables 6 --seed 1".split()
    options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, *command], **options) as run:
        try:
            output, _ = run.communicate()
        except BaseException:  # such as pytest's time limit: the run's servers must end too
            os.killpg(run.pid, signal.SIGKILL)
            raise
    report = json.loads(output)
    assert run.returncode == 0, output
    assert (sum(report["faults"].values()), len(report["faults"])) == (faults, kinds)
    assert report["rounds_finished"] == report["rounds_begun"] >= 6
    assert report["credits"] >= 12
    assert min(report["rounds_abandoned"], report["rounds_out_of_time"], report["tournaments"]) > 0
    assert min(report["splits"], report["pushes"]) > 0
    assert report.keys() & {"renames", "bans", "erasures"}
    if faults > kinds:
        assert report["daily_deals"] > 0
    assert (report["steps_the_replica_never_got"] > 0) == (store == "redis")


def test_the_ledger_notices_a_lost_move_and_one_that_nobody_sent():
    evening, ledger = Evening("Ana", "Ben").deal(["r1 r2 r4", "b1"]), Ledger()
    early = msgspec.convert(evening.view(), View)
    evening.send("Ana", c.Play(1, "r1"))
    ledger.saw(msgspec.convert(evening.view(), View), {"type": "patch"}, 1, 0)
    ledger.saw(early, {"type": "welcome"}, 2, ledger.latest)
    ledger.audit(evening.table)
    assert ["lost" in ledger.problems[0], "not sent" in ledger.problems[1]] == [True, True]


@pytest.mark.parametrize(("kept", "problems"), [(1, 0), (2, 1)])
async def test_a_failover_excuses_only_the_steps_that_the_replica_never_got(kept, problems):
    evening, ledger, losses = Evening("Ana", "Ben").deal(["r1 r2 r4", "b1"]), Ledger(), Losses()
    early = msgspec.convert(evening.view(), View)
    ledger.saw(early, {"type": "welcome"}, 0, 0)

    async def on_the_replica(_):
        return kept

    async with losses.following("code", ledger), losses.at_risk() as before:
        evening.send("Ana", c.Play(1, "r1"))
        ledger.saw(msgspec.convert(evening.view(), View), {"type": "patch"}, 1, 0)
        await losses.rewind(before, on_the_replica)
    ledger.saw(early, {"type": "welcome"}, 2, ledger.latest)
    assert (len(ledger.problems), losses.steps) == (problems, 2 - kept)


@pytest.mark.parametrize("count", [6000, pytest.param(60_000, marks=pytest.mark.soak)])
async def test_mangled_commands_and_requests_raise_nothing_unhandled(count):
    answers, statuses = await fuzz(count=count, seed=1)
    assert min(answers["bad_message"], answers["patch"], statuses["200"], statuses["404"]) > 0
