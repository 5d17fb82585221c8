"""The pace and the ladder, as simulated players find them. Every run is seeded."""

import pytest

from server.game.table.draft import Timing
from server.game.table.ladder import LADDER
from tools import ladder, pace


def test_one_person_waits_for_two_fifths_of_a_match_at_most():
    assert pace.with_even_pauses(8) > 0.5
    assert pace.waiting_share(8, pace.PERSON, Timing()) <= 0.4


def test_the_first_step_is_clearly_easier_than_the_last_which_can_be_won():
    first, last = (ladder.win_rate(step, "tips", 80) for step in (LADDER[0], LADDER[-1]))
    assert first - ladder.margin(first, 80) > last + ladder.margin(last, 80)
    assert last > 0


@pytest.mark.parametrize("step", LADDER, ids=lambda step: step.name)
def test_each_step_has_rules_that_a_table_accepts(step):
    step.rules.check()
    assert not step.rules.teams or len(step.bots) == 3
