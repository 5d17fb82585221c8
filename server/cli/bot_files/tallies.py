"""This module adds up what each bot has done in a tournament so far."""

from typing import Final

from msgspec import Struct

from engine.bots import STRATEGIES
from server.cli.bot_files.contest import LOSSES_KEPT, Contest, Played
from server.cli.bot_files.processes import Fault

FAULTS_KEPT: Final = 3
# A bot is stopped at this many costly faults, if they are also this share of its rounds.
_COSTLY_FAULTS: Final = 5
_COSTLY_SHARE: Final = 0.1


class Tally(Struct):
    """These are one bot's totals, with its first few faults and lost rounds."""

    seated: int = 0
    rounds: int = 0  # those of `seated` that count, because no other bot forfeited them
    wins: int = 0
    faults: int = 0
    costly: int = 0
    forfeits: int = 0  # its faults, and the rounds after it was stopped
    moves: int = 0
    nanoseconds: int = 0
    # By the round's number, since rounds finish in any order.
    first_faults: dict[int, Fault] = {}
    first_losses: dict[int, bytes] = {}

    @property
    def share(self) -> float:
        """This is the share of its rounds that the bot has won, or 0 if none counts."""
        return self.wins / self.rounds if self.rounds else 0.0

    @property
    def move_ms(self) -> float | None:
        """This is the bot's mean time for a move, or None if no move of its has been timed."""
        return self.nanoseconds / self.moves / 1e6 if self.moves else None


class Tallies:
    """This holds the tally of every bot in a contest."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.of = {bot: Tally() for bot in contest.bots}

    def add(self, number: int, played: Played | Fault) -> None:
        """Count one round. A forfeit is a loss for its bot, and nothing for the others there."""
        if isinstance(played, Fault):
            played = Played(fault=played)
        seated = set(self.contest.table(number)[0])
        forfeiting = {played.fault.doing.bot} if played.fault else played.absent
        for bot in seated:
            tally = self.of[bot]
            tally.seated += 1
            tally.rounds += bot in forfeiting or not forfeiting
            tally.forfeits += bot in forfeiting
            tally.moves += played.moves.get(bot, 0)
            tally.nanoseconds += played.nanoseconds.get(bot, 0)
            if bot == played.winner:
                tally.wins += 1
            elif played.replay and bot not in STRATEGIES:
                losses = tally.first_losses | {number: played.replay}
                tally.first_losses = dict(sorted(losses.items())[:LOSSES_KEPT])
        if played.fault:
            self._add_fault(number, played.fault)

    def _add_fault(self, number: int, fault: Fault) -> None:
        """Count a fault, and stop a bot whose faults cost too much time."""
        tally = self.of[fault.doing.bot]
        tally.faults += 1
        tally.costly += fault.costly
        faults = tally.first_faults | {number: fault}
        tally.first_faults = dict(sorted(faults.items())[:FAULTS_KEPT])
        if tally.costly >= max(_COSTLY_FAULTS, _COSTLY_SHARE * tally.seated):
            self.contest.stopped.add(fault.doing.bot)
