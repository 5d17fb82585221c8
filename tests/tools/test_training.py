import json
from importlib.util import find_spec

import pytest

from engine.bots.hard.features import Outlook, Situation
from engine.bots.hard.network import Network
from tests.support.programs import missing


@pytest.mark.slow
def test_the_trainer_is_seeded_and_makes_a_network_that_the_bot_reads(tmp_path):
    if not find_spec("numba"):
        missing("Numba", "install the `train` extra")
    from tools.training.__main__ import PLANS, save, train

    files = []
    for seed in (1, 1, 2):
        save(train(PLANS["crowd"]._replace(batches=1), seed), tmp_path / "crowd.json")
        files.append((tmp_path / "crowd.json").read_text())
    assert files[0] == files[1] != files[2]

    situation = Situation(*[0.5] * len(Situation._fields))
    outlooks = [Outlook(*[value] * len(Outlook._fields)) for value in (0, 1)]
    first, second = Network(json.loads(files[0])).scores(situation, outlooks)
    assert first != second
