import pytest
from pettingzoo.test import api_test, seed_test

from engine.rules import PRESETS
from four_colors import Refusal, Rules
from four_colors.pettingzoo import env


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("players", "preset"), [(2, "classic"), (3, "party"), (4, "official")])
def test_pettingzoos_own_checks_pass(players, preset):
    api_test(env(players, PRESETS[preset]), num_cycles=300)
    seed_test(lambda: env(players, PRESETS[preset]), num_cycles=50)


def test_several_of_a_number_is_refused_because_an_action_is_one_card():
    with pytest.raises(Refusal, match="same_number must be off"):
        env(2, Rules(same_number=True))
