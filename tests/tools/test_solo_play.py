"""The pace and the ladder, as simulated players find them. Every run is seeded."""

import pytest

from server.game.table.draft import Timing
from server.game.table.ladder import LADDER, seed_of
from tools import ladder, ladder_search
from tools.bench import pace


def test_one_person_waits_for_two_fifths_of_a_match_at_most():
    assert pace.with_even_pauses(8) > 0.5
    assert pace.waiting_share(8, pace.PERSON, Timing()) <= 0.4


def panel_wins(place, rounds):
    return ladder.share([won for one in ladder.by_the_panel(place, rounds) for won in one])


def test_the_first_step_is_clearly_easier_than_the_last():
    assert panel_wins(1, 5) > panel_wins(len(LADDER), 5) + 0.4


@pytest.mark.soak
def test_each_step_is_harder_than_the_one_two_before_it():
    wins = [panel_wins(place, ladder.ROUNDS) for place in range(1, len(LADDER) + 1)]
    assert all(later < earlier for earlier, later in zip(wins, wins[2:], strict=False)), wins


def test_the_search_passes_over_deals_that_do_not_suit():
    deal, goal, failed = ladder_search.search(1, first=55)
    assert (seed_of(LADDER[0], deal), goal) == (seed_of(LADDER[0]), LADDER[0].goal)
    assert failed.total() == 2


@pytest.mark.parametrize("step", LADDER, ids=lambda step: step.name)
def test_each_step_has_rules_that_a_table_accepts(step):
    step.rules.check()
    assert not step.rules.teams or len(step.bots) == 3
