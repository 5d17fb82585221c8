"""How long the hard bot takes to decide, from the round to the move.

python -m tools.bot_speed
"""

import statistics
from random import Random
from time import perf_counter

from engine.bots import STRATEGIES
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import PRESETS
from engine.sight import sight

for preset, players in (
    ("classic", 2),
    ("classic", 4),
    ("friendly", 4),
    ("party", 4),
    ("teams", 4),
):
    rng, times = Random(1), []
    for number in range(150):
        round = Round.dealt(deal_cards(PRESETS[preset], tuple(range(players)), 0, str(number)))
        while not round.end:
            started = perf_counter()
            move = STRATEGIES["hard"](sight(round, round.turn), rng)
            times.append((perf_counter() - started) * 1000)
            round, _ = decide(round, move)
    cuts = statistics.quantiles(times, n=100)
    print(f"{preset}, {players} players: p50 {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms")
