"""This module lays out a tournament, and plays its rounds.

On each deal every bot takes every seat, against opponents who are drawn by lot.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Final

from msgspec import Struct

from engine import scoring
from engine.bots import STRATEGIES
from engine.match import Match
from engine.rules import Rules
from server.cli.bot_files.bench import Bench
from server.cli.bot_files.processes import Doing, Fault, Watch

LOSSES_KEPT: Final = 10
_ROUNDS_A_JOB: Final = 200


class Played(Struct):
    """This is the result of one round. It has no winner if it was forfeited."""

    winner: str | None = None
    fault: Fault | None = None
    absent: frozenset[str] = frozenset()
    moves: dict[str, int] = {}
    nanoseconds: dict[str, int] = {}
    replay: bytes = b""


def try_loading(bots: list[str], watch: Watch, numbers: range) -> Iterator[Fault | None]:
    """Load the bots with these numbers, and yield each one's fault, or None if it loads."""
    for bot in (bots[number] for number in numbers):
        try:
            Bench(watch).load(Doing(bot, (bot, "random"), 0, 0))
            yield None
        except Fault as fault:
            yield fault


class Contest(Struct, frozen=True):
    """This is a tournament's plan. A round's number is enough to tell its deal and who plays."""

    bots: tuple[str, ...]
    players: int
    rules: Rules
    seed: int
    keep_losses: bool
    names: dict[str, str]
    stopped: set[str]  # it grows, and each job is sent with the latest

    @property
    def sides(self) -> int:
        """This many different bots meet in a round.

        With teams, each plays both seats of its side.
        """
        return 2 if self.rules.teams else min(self.players, len(self.bots))

    @property
    def rounds_a_deal(self) -> int:
        """Each bot plays this many rounds on one deal."""
        return self.sides * (self.sides if len(self.bots) > self.sides else 1)

    @property
    def tables_a_deal(self) -> int:
        """This many rounds are played on one deal, by all the bots together."""
        return self.rounds_a_deal * len(self.bots) // self.sides

    def jobs(self, deals: int) -> list[range]:
        """Split the numbers of all the rounds into jobs, each of whole deals."""
        size = max(1, _ROUNDS_A_JOB // self.tables_a_deal) * self.tables_a_deal
        rounds = range(deals * self.tables_a_deal)
        return [rounds[start : start + size] for start in rounds[::size]]

    def table(self, number: int) -> tuple[list[str], int]:
        """Give who sits at this round, and a seed with which `simulate` plays the same one first.

        On each deal the bots stand in a new ring, and each run of neighbours makes a table.
        """
        deal, place = divmod(number, self.tables_a_deal)
        start, turn = divmod(place, self.sides)
        rng = Random(f"{self.seed}:{deal}")
        seed, ring = rng.getrandbits(40), rng.sample(sorted(self.bots), len(self.bots))
        company = (ring * 2)[start : start + self.sides]
        return (company[turn:] + company[:turn]) * (2 if self.rules.teams else 1), seed

    def play(self, watch: Watch, numbers: range) -> Iterator[Played]:
        """Play the rounds of one job, and yield each result.

        A stopped bot forfeits without playing.
        """
        bench, losses = Bench(watch, self.names), Counter[str]()
        for seated, seed in map(self.table, numbers):
            played = Played(absent=frozenset(self.stopped.intersection(seated)))
            try:
                if not played.absent:
                    round = bench.play(seated, self.rules, seed, 0, Match(rounds=1))
                    assert round.end
                    played.winner = seated[scoring.winners(round.end)[0]]
                    if self.keep_losses and not round.history_cut:
                        losers = set(seated) - {played.winner, *STRATEGIES}
                        losses.update(losers)
                        if any(losses[bot] <= LOSSES_KEPT for bot in losers):
                            played.replay = bench.replay_file(seated, round)
            except Fault as fault:
                played.fault = fault
            played.moves, played.nanoseconds = bench.moves, bench.nanoseconds
            bench.moves, bench.nanoseconds = Counter(), Counter()
            yield played
