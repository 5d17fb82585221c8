"""Is Review's advice worth following? Each move that it faults is played out both ways.

python -m tools.review_worth --bot easy --players 4 --rounds 3000
"""

import statistics
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from random import Random

from engine import scoring
from engine.bots import STRATEGIES, Strategy
from engine.bots.hard.judging import CLEARLY_BETTER, judge
from engine.decide import decide
from engine.facts import Move
from engine.round import Round, deal_cards
from engine.rules import PRESETS
from engine.sight import sight


def outcome(round: Round, move: Move, players: list[Strategy], seed: float) -> tuple[bool, int]:
    """Whether seat 0 won, and the points that it won or gave away."""
    rng, (round, _) = Random(seed), decide(round, move)
    while not round.end:
        round, _ = decide(round, players[round.turn](sight(round, round.turn), rng))
    won = 0 in scoring.winners(round.end)
    return won, round.end.points if won else -round.end.points


def gains(flags: Namespace) -> Iterator[tuple[int, int]]:
    """For each move of seat 0 that is faulted: the advice's gain in wins and points."""
    players = [STRATEGIES[flags.bot], *[STRATEGIES["tips"]] * (flags.players - 1)]
    for number in range(flags.rounds):
        seed, seats = f"{flags.seed}:{number}", tuple(range(flags.players))
        rng = Random(seed)
        round = Round.dealt(deal_cards(PRESETS[flags.rules], seats, rng.choice(seats), seed))
        while not round.end:
            seen = sight(round, round.turn)
            move = players[round.turn](seen, rng)
            verdict = judge(seen, move) if round.turn == 0 else None
            if verdict and verdict.gap >= flags.gap:
                luck = rng.random()
                advised, own = (outcome(round, m, players, luck) for m in (verdict.better, move))
                yield advised[0] - own[0], advised[1] - own[1]
            round, _ = decide(round, move)


def mean_text(values: list[int], scale: int) -> str:
    reach = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{scale * statistics.mean(values):+.1f} ± {scale * reach:.1f}"


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--bot", choices=STRATEGIES, default="easy", help="whose moves are judged")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--rules", choices=PRESETS, default="classic")
    parser.add_argument("--rounds", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--gap", type=float, default=CLEARLY_BETTER)
    flags = parser.parse_args()
    wins, points = map(list, zip(*gains(flags), strict=True))
    print(
        f"{len(wins)} moves faulted in {flags.rounds} rounds. Following the advice at one of them:"
    )
    print(
        f"rounds won, in percentage points: {mean_text(wins, 100)}; points: {mean_text(points, 1)}"
    )
