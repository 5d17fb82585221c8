"""What each bot has done in a tournament so far."""

from typing import Final

from msgspec import Struct

from engine.bots import STRATEGIES
from server.cli.bot_files.contest import LOSSES_KEPT, Contest, Played
from server.cli.bot_files.workers import Fault

FAULTS_KEPT: Final = 3
# A bot is stopped at this many costly faults, if they are also this share of its rounds.
_COSTLY_FAULTS: Final = 5
_COSTLY_SHARE: Final = 0.1


class Standing(Struct):
    rounds: int = 0
    wins: float = 0
    faults: int = 0
    costly: int = 0
    forfeits: int = 0  # its faults, and the rounds after it was stopped
    moves: int = 0
    nanoseconds: int = 0
    # By the round's number, since rounds finish in any order.
    first_faults: dict[int, Fault] = {}
    first_losses: dict[int, bytes] = {}

    @property
    def move_ms(self) -> float | None:
        return self.nanoseconds / self.moves / 1e6 if self.moves else None


class Standings:
    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.of = {bot: Standing() for bot in contest.bots}

    def add(self, number: int, played: Played | Fault) -> None:
        if isinstance(played, Fault):
            played = Played(fault=played)
        seated = set(self.contest.table(number)[0])
        forfeiting = {played.fault.doing.bot} if played.fault else played.absent
        winners = {played.winner} if played.winner else seated - forfeiting
        for bot in seated:
            standing = self.of[bot]
            standing.rounds += 1
            standing.forfeits += bot in forfeiting
            standing.moves += played.moves.get(bot, 0)
            standing.nanoseconds += played.nanoseconds.get(bot, 0)
            if bot in winners:
                standing.wins += 1 / len(winners)
            elif played.replay and bot not in STRATEGIES:
                losses = standing.first_losses | {number: played.replay}
                standing.first_losses = dict(sorted(losses.items())[:LOSSES_KEPT])
        if played.fault:
            self._add_fault(number, played.fault)

    def _add_fault(self, number: int, fault: Fault) -> None:
        standing = self.of[fault.doing.bot]
        standing.faults += 1
        standing.costly += fault.costly
        faults = standing.first_faults | {number: fault}
        standing.first_faults = dict(sorted(faults.items())[:FAULTS_KEPT])
        if standing.costly >= max(_COSTLY_FAULTS, _COSTLY_SHARE * standing.rounds):
            self.contest.stopped.add(fault.doing.bot)
