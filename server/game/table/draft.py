"""One decision at a table while it is being made, and what it needs from outside."""

from collections.abc import Callable
from random import Random

from msgspec import Struct

from engine import facts as round_facts
from engine.round import Round
from server.game.roster import screens
from server.game.roster.draft import Draft
from server.game.table.facts import Acted, ClocksRestarted, LoansSet, MatchClock, StandIn, stamped
from server.game.table.state import Table


class Timing(Struct, frozen=True):
    """The server's delays and time limits, in milliseconds."""

    bot_delay: int = 900
    call: int = 3_000
    result: int = 6_000
    away: int = 300_000
    guest_away: int = 3 * 3_600_000  # a guest holds nobody up, so their place lasts the evening
    pause: int = 600_000
    pauses: int = 1_800_000  # once a match's pauses add up to this, no new one begins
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
    passing: int = 30_000  # for handing a shared device to the player whose turn it is
    for_a_glance: int = 20_000  # how long a rematch waits for someone who has looked away
    reconnect: int = 30_000  # for everyone, after an outage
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
        """Add `Acted`, without working out again the position that `decide` gave."""
        self.facts.append(Acted(facts))
        self.table.round, self.table.step = round, round.step
        self.table.count_move(facts[0])

    def finish(self) -> None:
        """Add what follows from any decision, however people came, went or held the game in it."""
        before, table = self.before, self.table
        if before.pause and table.phase == "match_over" and before.in_match:
            self.add(ClocksRestarted())  # or the pause would count against whoever is away
        if table.ends_at:
            self._run_the_match_clock(table.ends_at)
        if before.roster.has_same_people_as(table.roster):
            return
        self._relieve_stand_ins()
        if table.roster.removed is not before.roster.removed:
            screens.close(self, set(table.roster.removed) - set(before.roster.removed))
        if (held := tuple(one for one in table.loans if table.person(one.holder))) != table.loans:
            self.add(LoansSet(held))
        super().finish()

    def _run_the_match_clock(self, ends_at: int) -> None:
        """Stop it while the game is held, and start it again once someone can play."""
        table = self.table
        if not table.in_match or table.must_end_on_time:
            return
        if table.held and not table.stopped_at:
            self.add(MatchClock(ends_at, self.now))
        elif table.stopped_at and table.awake and not table.held:
            self.start_the_match_clock()

    def start_the_match_clock(self) -> None:
        """Put the match's end off by as long as its clock has stood still."""
        assert self.table.ends_at
        self.add(MatchClock(self.table.ends_at + self.now - self.table.stopped_at))

    def _relieve_stand_ins(self) -> None:
        """Stop the stand-in of anyone who has just looked back at the table."""
        for seat, who in self.table.people.items():
            if self.table.seat(seat).stand_in and who.looking:
                was = self.before.roster.people.get(self.table.seat(seat).who)
                if not (was and was.looking):
                    self.add(StandIn(seat, False))
