import json
import subprocess
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from engine import shuffle
from engine.cards import DECK
from engine.round import deal_cards
from engine.rules import Rules
from engine.shuffle import commitment, shuffled
from tests.support.programs import need
from tests.support.tables import as_json


@pytest.mark.slow
def test_a_second_implementation_written_from_the_docs_alone_agrees():
    rng, jobs, expected = Random(1), [], []
    for _ in range(300):
        seed, hand, number = f"{rng.getrandbits(256):064x}", rng.randint(3, 15), rng.randint(1, 12)
        seats, discards = (
            rng.sample(range(4), rng.randint(2, 4)),
            rng.sample(DECK, rng.randint(2, 100)),
        )
        jobs.append(
            {"seed": seed, "seats": seats, "hand": hand, "discards": discards, "reshuffle": number}
        )
        deal = as_json(deal_cards(Rules(starting_hand=hand), tuple(seats), seats[0], seed))
        expected.append(
            {part: deal[part] for part in ("hands", "discards", "pile")}
            | {
                "commitment": commitment(seed),
                "reshuffled": list(shuffled(discards[:-1], seed, number)),
            }
        )
    command = [need("node"), Path(__file__).with_name("shuffle_from_the_docs.js")]
    done = subprocess.run(
        command, input=json.dumps(jobs), capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout) == expected


def test_every_card_is_equally_likely_in_every_place():
    """Pearson's statistic, within four standard deviations of what chance gives."""
    size, shuffles = len(DECK), 20_000
    seen = Counter()
    for seed in range(shuffles):
        seen.update(enumerate(shuffled(tuple(range(size)), f"{seed:064x}", 0)))
    even = shuffles / size
    statistic = sum(
        (seen[place, card] - even) ** 2 / even for place in range(size) for card in range(size)
    )
    assert statistic == pytest.approx(size * (size - 1), abs=4 * size * 2**0.5)


def test_a_number_that_would_favour_low_places_is_thrown_away(monkeypatch):
    monkeypatch.setattr(shuffle, "_words", lambda *_: iter([2**32 - 1, 1, 1]))
    assert shuffled(("a", "b", "c"), "", 0) == ("a", "c", "b")
