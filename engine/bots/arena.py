"""Bots against each other, with no table and no clock."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import Final

from engine import options, scoring
from engine.bots import STRATEGIES, Strategy, jumps_in
from engine.decide import decide
from engine.facts import Move, Play, Took
from engine.match import Match
from engine.round import Round, deal_cards
from engine.rules import Rules
from engine.sight import sight

MOVE_LIMIT: Final = 20_000
_NO_SCORE: Final = Match()


class Stalled(Exception):
    """A round went on for longer than any sensible one does. `seat` held the most cards."""

    seat = 0


class Outsider(ABC):
    """A player that needs more than a `Sight` to be told what it sees. It moves only on turn."""

    @abstractmethod
    def move(self, round: Round) -> Move: ...


def play_round(
    strategies: Sequence[Strategy | Outsider],
    rules: Rules,
    lead: int,
    rng: Random,
    match: Match = _NO_SCORE,
) -> Round:
    """Seat `n` plays `strategies[n]`. Returns the finished round."""
    seed = f"{rng.getrandbits(256):064x}"
    round = Round.dealt(deal_cards(rules, tuple(range(len(strategies))), lead, seed))
    for _ in range(MOVE_LIMIT):
        seat = _mover(round, strategies, rng)
        if isinstance(player := strategies[seat], Outsider):
            move = player.move(round)
        else:
            move = player(sight(round, seat, match.scores), rng)
        round, _ = decide(round, move)
        if round.end:
            return round
    stalled = Stalled(f"no winner after {MOVE_LIMIT} moves, with seed {seed} and {rules}")
    stalled.seat = max(round.seats, key=lambda seat: len(round.hands[seat]))
    raise stalled


def tournament(
    bots: Sequence[str],
    rules: Sequence[Rules],
    seed: int,
    numbers: range,
    play: Callable[[Sequence[str], Rules, int, int, Match], Round] | None = None,
) -> Counter[str]:
    """Seats, lead and rules rotate from round to round, and scores follow the bots.

    The work can be shared out by `numbers`. A match still under way when they end is not counted.
    """
    tally: Counter[str] = Counter()
    size, match = len(bots), Match()
    for number in numbers:
        order = [(seat + number // size) % size for seat in range(size)]
        chosen = rules[(number + number // len(rules)) % len(rules)]  # shifted on each lap
        scores = (*(match.scores[bot] for bot in order), 0, 0)[:4]
        so_far = Match(scores, match.rounds + 1)
        round = (play or _among_our_own)([bots[bot] for bot in order], chosen, seed, number, so_far)
        assert round.end
        winners = [order[seat] for seat in scoring.winners(round.end)]
        tally.update(f"round {bot}" for bot in winners)
        tally["points"] += round.end.points
        tally["lead"] += order[round.deal.lead] in winners
        tally["plays"] += sum(type(fact) is Play for fact in round.history)
        tally["draws"] += sum(f.count for f in round.history if type(f) is Took and f.why == "draw")
        match = match.dealt(round.deal.lead)
        for seat, bot in enumerate(order):
            match = match.scored(bot, scoring.points_for(round.end, seat))
        if match.is_won(chosen):
            tally.update(f"match {bot}" for bot in winners)
            tally["matches"] += 1
            match = Match()
    return tally


def numbered_round(
    players: Sequence[Strategy | Outsider], rules: Rules, seed: int, number: int, match: Match
) -> Round:
    return play_round(players, rules, number % len(players), Random(f"{seed}:{number}"), match)


def _among_our_own(
    bots: Sequence[str], rules: Rules, seed: int, number: int, match: Match
) -> Round:
    return numbered_round([STRATEGIES[bot] for bot in bots], rules, seed, number, match)


def _mover(round: Round, strategies: Sequence[Strategy | Outsider], rng: Random) -> int:
    """A bot that can jump in wins the race half the time."""
    if round.rules.jump_in:
        for seat, player in enumerate(strategies):
            if seat == round.turn or isinstance(player, Outsider):
                continue
            wins_race = options.playable(round, seat) and rng.random() < 0.5
            if wins_race and jumps_in(player, sight(round, seat)):
                return seat
    return round.turn
