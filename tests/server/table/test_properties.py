from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import commands as c
from server.table import log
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
        "last_call": st.sampled_from(["auto", "off"]),
    }
)


@settings(max_examples=120)
@given(others, rules, st.integers(0, 2**32), st.sampled_from([0.1, 0.95]))
def test_whatever_happens_the_table_keeps_its_invariants(others, rules, seed, hoarding):
    """108 cards; a move is open; patches add up; the log reloads; hidden cards change nothing."""
    evening = Evening("Ana", *others, seed=seed, **rules).send("Ana", c.Start())
    play_at_random(evening, seed, steps=300, hoarding=hoarding)


def test_the_log_since_the_last_checkpoint_stays_short_even_with_no_deal():
    evening = Evening("Ana", "Ben")
    for _ in range(400):
        evening.drop("Ben").join("Ben")
    start = max(place for place, entry in enumerate(evening.log) if entry.checkpoint)
    assert len(evening.log) - start <= log.CHECKPOINT_EVERY
    assert log.load(evening.log[start:]) == evening.table
