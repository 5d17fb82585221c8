"""How long the hard bot takes to decide, from the round to the move."""

from pathlib import Path
from random import Random
from time import perf_counter

from engine.bots import STRATEGIES
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import PRESETS
from engine.sight import sight
from tools.bench.support.figures import SPREAD, Rows, spread

COLUMNS = ("rules", "players", *SPREAD)
_GAMES = (("classic", 2), ("classic", 4), ("friendly", 4), ("party", 4), ("teams", 4))


async def rows(_: Path, *, rounds: int = 150) -> Rows:
    for preset, players in _GAMES:
        rng, times = Random(1), []
        for number in range(rounds):
            round = Round.dealt(deal_cards(PRESETS[preset], tuple(range(players)), 0, str(number)))
            while not round.end:
                started = perf_counter()
                move = STRATEGIES["hard"](sight(round, round.turn), rng)
                times.append((perf_counter() - started) * 1000)
                round = decide(round, move)[0]
        yield preset, players, *spread(times, digits=2)
