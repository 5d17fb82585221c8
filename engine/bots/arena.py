"""Bots against each other, with no table and no clock."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Final

from engine import options, scoring
from engine.bots import STRATEGIES, Strategy
from engine.decide import decide
from engine.facts import Play, Took
from engine.match import Match
from engine.round import Round, deal_cards
from engine.rules import Rules
from engine.sight import sight

MOVE_LIMIT: Final = 20_000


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


def tournament(
    bots: Sequence[str], rules: Sequence[Rules], seed: int, numbers: range
) -> Counter[str]:
    """Seats, lead and rules rotate from round to round, and scores follow the bots.

    A round depends only on `seed` and its number, so the work can be shared out. A match still
    under way when `numbers` ends is not counted.
    """
    tally: Counter[str] = Counter()
    size, match = len(bots), Match()
    for number in numbers:
        order = [(seat + number // size) % size for seat in range(size)]
        chosen = rules[(number + number // len(rules)) % len(rules)]  # shifted on each lap
        strategies = [STRATEGIES[bots[bot]] for bot in order]
        round = play_round(strategies, chosen, number % size, Random(f"{seed}:{number}"))
        assert round.end
        winners = [order[seat] for seat in scoring.winners(round.end)]
        tally.update(f"round {bot}" for bot in winners)
        tally["points"] += round.end.points
        tally["lead"] += order[round.deal.lead] in winners
        tally["plays"] += sum(type(fact) is Play for fact in round.history)
        tally["draws"] += sum(f.count for f in round.history if type(f) is Took and f.why == "draw")
        for seat, bot in enumerate(order):
            match = match.scored(bot, scoring.points_for(round.end, seat))
        if match.is_won(chosen):
            tally.update(f"match {bot}" for bot in winners)
            match = Match()
    return tally


def _mover(round: Round, rng: Random) -> int:
    """A bot that can jump in wins the race half the time."""
    if round.rules.jump_in:
        for seat in round.seats:
            if seat != round.turn and options.playable(round, seat) and rng.random() < 0.5:
                return seat
    return round.turn
