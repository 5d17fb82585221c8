import json
import re

import pytest

from tests.support.programs import four_colors


def simulate(bots, rounds, *flags):
    return json.loads(
        four_colors("simulate", "--bots", bots, "--rounds", rounds, "--json", *flags).stdout
    )


@pytest.mark.parametrize(
    ("players", "plays", "draws", "points", "lead"),
    [(2, 37.6, 16.9, 41.5, 0.513), (3, 39.2, 14.3, 71.9, 0.351), (4, 43.4, 14.0, 109.3, 0.270)],
)
def test_random_bots_match_the_figures_of_an_independent_simulator(
    players, plays, draws, points, lead
):
    """Each margin is about three standard errors of 5,000 rounds."""
    figures = simulate(",".join(["random"] * players), 5000)
    assert sum(figures["round_wins"]) == figures["rounds"] == 5000
    assert figures["mean_plays"] == pytest.approx(plays, abs=1.2)
    assert figures["mean_draws"] == pytest.approx(draws, abs=0.8)
    assert figures["mean_points"] == pytest.approx(points, abs=2.4)
    assert figures["lead_wins"] / 5000 == pytest.approx(lead, abs=0.021)


def test_wins_are_listed_in_the_order_of_the_bots():
    assert simulate("random,tips", 3000)["round_wins"][1] / 3000 == pytest.approx(0.626, abs=0.027)


def test_a_seed_repeats_its_result():
    first, again, other = (simulate("easy,tips", 50, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("bots", "cause"), [("tips,clever", "clever"), ("tips", "2 to 4")])
def test_a_wrong_list_of_bots_is_named(bots, cause):
    assert cause in four_colors("simulate", "--bots", bots).stderr


@pytest.mark.parametrize("bots", ["hard,easy", "random,normal,hard", "hard,random,easy,normal"])
def test_bots_finish_their_rounds_under_every_combination_of_rules(bots):
    wins = sum(simulate(bots, 288, "--rules", "all")["round_wins"])
    assert wins > 288 if bots.count(",") == 3 else wins == 288, "a team's win counts for both"


def test_rules_are_a_preset_and_changes_and_a_wrong_one_is_named():
    short = simulate("tips,tips", 200, "--rules", "quick,starting_hand=3,jump_in")
    assert short["mean_plays"] < simulate("tips,tips", 200)["mean_plays"]
    for rules, name in [
        ("stakking", "no preset or rule is called 'stakking'"),
        ("target=9999", "target must be from 0 to 1000"),
        ("target", "write target= and then a whole number"),
        ("wild_four=x", "write wild_four= and then free or strict or challenge"),
    ]:
        assert name in four_colors("simulate", "--rules", rules).stderr


def test_the_table_gives_each_bot_its_share_and_an_interval():
    text = four_colors("simulate", "--bots", "hard,random", "--rounds", 100).stdout
    share, low, high = map(
        float, re.search(r"hard +([\d.]+)% \(([\d.]+)-([\d.]+)\)", text).groups()
    )
    assert low < share < high < low + 20
