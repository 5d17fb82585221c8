"""A tournament: on each deal, every bot takes every seat, against opponents drawn by lot."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Final, TypeAlias

from msgspec import Struct

from engine import scoring
from engine.match import Match
from engine.rules import Rules
from server.workshop import files
from server.workshop.bench import Bench, replay_file
from server.workshop.workers import Watch

LOSSES_KEPT: Final = 10

# Rounds won, and replays of rounds lost, by bot.
Outcome: TypeAlias = tuple[Counter[str], dict[str, list[bytes]]]


class Contest(Struct, frozen=True):
    bots: tuple[str, ...]
    players: int
    rules: Rules
    seed: int
    keep_losses: bool

    @property
    def sides(self) -> int:
        return 2 if self.rules.teams else min(self.players, len(self.bots))

    @property
    def rounds_a_deal(self) -> int:
        """For each bot."""
        return self.sides * (self.sides if len(self.bots) > self.sides else 1)

    def tables(self, rng: Random) -> Iterator[list[str]]:
        """The bots stand in a ring, and each run of neighbours makes a table."""
        ring = rng.sample(sorted(self.bots), len(self.bots))
        for start in range(len(ring) if len(ring) > self.sides else 1):
            company = (ring * 2)[start : start + self.sides]
            for turn in range(self.sides):
                yield (company[turn:] + company[:turn]) * (2 if self.rules.teams else 1)

    def play(self, watch: Watch, deals: range) -> Outcome:
        bench, wins = Bench(watch), Counter[str]()
        losses: dict[str, list[bytes]] = {bot: [] for bot in self.bots if files.is_file(bot)}
        for deal in deals:
            rng = Random(f"{self.seed}:{deal}")
            seed = rng.getrandbits(40)  # `simulate` with this seed begins with the same round
            for seated in self.tables(rng):
                round = bench.play(seated, self.rules, seed, 0, Match(rounds=1))
                assert round.end
                winner = seated[scoring.winners(round.end)[0]]
                wins[winner] += 1
                for loser in (losses.keys() & seated) - {winner} if self.keep_losses else ():
                    if len(losses[loser]) < LOSSES_KEPT and not round.history_cut:
                        losses[loser].append(replay_file(seated, round))
        return wins, losses
