"""Bots against each other, with no table and no clock."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from engine import options
from engine.bots import STRATEGIES, Strategy
from engine.decide import decide
from engine.facts import Play, Took
from engine.round import Round, deal_cards
from engine.rules import Rules
from engine.sight import sight

MOVE_LIMIT = 20_000


class Stalled(Exception):
    """A round went on for longer than any sensible one does."""


def play_round(strategies: Sequence[Strategy], rules: Rules, lead: int, rng: Random) -> Round:
    """Seat `n` plays `strategies[n]`. Returns the finished round."""
    seed = f"{rng.getrandbits(256):064x}"
    round = Round.dealt(deal_cards(rules, tuple(range(len(strategies))), lead, seed))
    for _ in range(MOVE_LIMIT):
        seat = _mover(round, rng)
        round, _ = decide(round, strategies[seat](sight(round, seat), rng))
        if round.end:
            return round
    raise Stalled(f"no winner after {MOVE_LIMIT} moves, with seed {seed} and {rules}")


def _mover(round: Round, rng: Random) -> int:
    """A bot that can jump in wins the race half the time."""
    if round.rules.jump_in:
        for seat in round.seats:
            if seat != round.turn and options.playable(round, seat) and rng.random() < 0.5:
                return seat
    return round.turn


class Tally(Struct):
    wins: list[int]  # in the order that the bots were named
    rounds: int = 0
    lead_wins: int = 0
    plays: int = 0
    draws: int = 0
    points: int = 0


def tournament(bots: Sequence[str], rules: Sequence[Rules], seed: int, numbers: range) -> Tally:
    """Seats, lead and rules rotate. A round depends only on `seed` and its number."""
    tally, size = Tally([0] * len(bots)), len(bots)
    for number in numbers:
        order = [(seat + number // size) % size for seat in range(size)]
        strategies = [STRATEGIES[bots[bot]] for bot in order]
        chosen = rules[(number + number // len(rules)) % len(rules)]  # shifted on each lap
        round = play_round(strategies, chosen, number % size, Random(f"{seed}:{number}"))
        assert round.end
        assert round.end.winner is not None
        tally.rounds += 1
        tally.wins[order[round.end.winner]] += 1
        tally.lead_wins += round.end.winner == round.deal.lead
        tally.plays += sum(type(fact) is Play for fact in round.history)
        tally.draws += sum(f.count for f in round.history if type(f) is Took and f.why == "draw")
        tally.points += round.end.points
    return tally
