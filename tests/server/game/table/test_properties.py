from operator import or_
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine.rules import combinations
from protocol import commands as c
from server.formats.entries import CHECKPOINT_EVERY
from server.game.table.log import TABLE_LOG
from tests.support.random_play import play_at_random
from tests.support.tables import Evening

others = st.lists(
    st.sampled_from(["Ben", "Cy", "Di", "easy", "hard"]), min_size=1, max_size=3, unique=True
)
rules = st.fixed_dictionaries(
    {
        "target": st.sampled_from([0, 100, 250]),
        "starting_hand": st.sampled_from([3, 7, 15]),
        "turn_seconds": st.sampled_from([0, 25]),
    }
)


@pytest.mark.slow
@pytest.mark.parametrize("share", range(4))
@pytest.mark.parametrize("examples", [1, pytest.param(4, marks=pytest.mark.soak)])
def test_every_mix_of_house_rules_keeps_the_invariants(share, examples):
    @settings(max_examples=examples, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def play_each_mix(start):
        rng = Random(start + share)
        for house in combinations()[share::4]:
            seed = rng.getrandbits(32)
            company = ["Ben", "hard", "Cy"][: 1 + seed % 3]
            numbers = {"starting_hand": 3 + seed % 13, "call_penalty": 1 + seed % 8}
            evening = Evening("Ana", *company, seed=seed, **numbers, **house)
            evening.send("Ana", c.Start(fill=house["teams"]))
            play_at_random(evening, seed, steps=120, hoarding=seed % 2 * 0.8)

    play_each_mix()


@pytest.mark.slow
@pytest.mark.parametrize("examples", [30, pytest.param(100, marks=pytest.mark.soak)])
def test_whatever_happens_the_table_keeps_its_invariants(examples):
    """108 cards; a move is open; patches add up; the log reloads; hidden cards change nothing."""

    @settings(max_examples=examples)
    @given(
        others,
        st.builds(or_, rules, st.just({}) | st.sampled_from(combinations())),
        st.integers(0, 2**32),
        st.sampled_from([0.1, 0.95]),
    )
    def play(others, rules, seed, hoarding):
        evening = Evening("Ana", *others, seed=seed, **rules)
        evening.send("Ana", c.Start(fill=rules.get("teams")))
        play_at_random(evening, seed, steps=300, hoarding=hoarding)

    play()


def test_the_log_since_the_last_checkpoint_stays_short_even_with_no_deal():
    evening = Evening("Ana", "Ben")
    for _ in range(400):
        evening.drop("Ben").join("Ben")
    start = max(place for place, entry in enumerate(evening.log) if entry.checkpoint)
    assert len(evening.log) - start <= CHECKPOINT_EVERY
    assert TABLE_LOG.load(evening.log[start:]) == evening.table
