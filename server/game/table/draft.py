"""One decision at a table while it is being made, and what it needs from outside."""

from collections.abc import Callable
from random import Random

from msgspec import Struct

from engine import facts as round_facts
from engine.round import Round
from server.game.roster import screens
from server.game.roster.draft import Draft
from server.game.table.facts import Acted, LoansSet, stamped
from server.game.table.state import Table


class Timing(Struct, frozen=True):
    """The server's delays and time limits, in milliseconds."""

    bot_delay: int = 900
    call: int = 3_000
    result: int = 6_000
    away: int = 300_000
    unused: int = 24 * 3_600_000
    catch: int = 2_000
    replay: int = 7 * 86_400_000
    after_draw: int = 5_000
    host_away: int = 60_000
    idle: int = 60_000
    move_code: int = 300_000
    gathering: int = 15_000  # at an open table, before bots fill it
    arrival: int = 20_000  # at a table that a club has opened
    grace: int = 1_200  # what a round trip of up to a second needs
    interruption: int = 600_000  # the longest wait for people whom a failed link has cut off
    last_minute: int = 60_000
    hurried_turn: int = 10_000  # in the last minute
    between_lines: int = 2_000  # of chat, on average


class Context(Struct, frozen=True):
    """What a decision needs from outside the table."""

    timing: Timing
    rng: Random  # for bots
    new_seed: Callable[[], str]
    max_watchers: int = 20
    leaderboard: bool = True
    chat: bool = True
    reports: bool = False
    push: bool = False
    started_at: int = 0  # when this node did
    quickest_card_ms: int = 0  # on average; people who play faster are taken for programs


class TableDraft(Draft[Table]):
    """A copy of the table, and the facts that have changed it so far."""

    __slots__ = ("context", "table")

    def __init__(self, table: Table, now: int, context: Context) -> None:
        self.table, self.context = stamped(table, now), context
        super().__init__(table, self.table, now)

    def acted(self, round: Round, facts: tuple[round_facts.Fact, ...]) -> None:
        """Adds `Acted`, without working out again the position that `decide` gave."""
        self.facts.append(Acted(facts))
        self.table.round, self.table.step = round, round.step

    def finish(self) -> None:
        """However people went, end their loans, and close the screens of those who were removed."""
        before, table = self.before, self.table
        if before.roster.has_same_people_as(table.roster):
            return
        if table.roster.removed is not before.roster.removed:
            screens.close(self, set(table.roster.removed) - set(before.roster.removed))
        if (held := tuple(one for one in table.loans if table.person(one.holder))) != table.loans:
            self.add(LoansSet(held))
        super().finish()
